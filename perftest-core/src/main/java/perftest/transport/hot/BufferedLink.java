package perftest.transport.hot;

import java.util.function.BooleanSupplier;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.Link;
import perftest.transport.MessageHeader;
import perftest.transport.WaitContext;

/** The per-message part of a link. It writes to one window of native memory and reads from another; subclasses supply the windows. */
public abstract class BufferedLink implements Link {
    protected long sendPosition;
    protected long sendEnd;
    protected long receivePosition;
    protected long receiveEnd;

    final WaitContext waitContext;

    private final long checkMask;
    private final long spinsBeforeYield;
    private boolean draining;

    /** @param pollsPerCheck a power of two: the approximate number of empty polls in 10 microseconds */
    protected BufferedLink(WaitContext waitContext, int pollsPerCheck) {
        this.waitContext = waitContext;

        checkMask = waitContext.isCpuOversubscribed() ? 0 : pollsPerCheck - 1;
        spinsBeforeYield = waitContext.isCpuOversubscribed() ? 0 : 32L * pollsPerCheck;
    }

    /** Sends the buffered bytes, and opens a send window of at least 8 bytes. */
    protected abstract void makeRoom();

    /** Tries, without blocking, to get at least {@code minBytes} into the receive window. */
    protected abstract boolean refill(int minBytes);

    /** Blocks until the requested readiness may have occurred, or for {@code timeoutMs}. */
    protected abstract void sleep(boolean forInput, boolean forOutput, int timeoutMs);

    @Override
    public void begin(long header) {
        writeLong(header);
    }

    @Override
    public final void writeLong(long value) {
        if (sendEnd - sendPosition < Long.BYTES) {
            makeRoom();
        }
        long at = sendPosition;
        UnsafeApi.putLong(at, value);
        sendPosition = at + Long.BYTES;
    }

    @Override
    public final void write(@Nullable Object array, long address, long length) {
        long at = sendPosition;
        if (length <= sendEnd - at) {
            sendPosition = at + length;
            MemoryCopy.copyIn(array, address, at, length);
        } else {
            writeInChunks(array, address, length);
        }
    }

    @Override
    public final void send(long header, @Nullable Object array, long address, long length) {
        long at = sendPosition;
        long end = at + MessageHeader.BYTES + length;
        if (end <= sendEnd) {
            sendPosition = end;
            UnsafeApi.putLong(at, header);
            MemoryCopy.copyIn(array, address, at + MessageHeader.BYTES, length);
        } else {
            sendInChunks(header, array, address, length);
        }
    }

    private void sendInChunks(long header, @Nullable Object array, long address, long length) {
        begin(header);
        writeInChunks(array, address, length);
    }

    private void writeInChunks(@Nullable Object array, long address, long length) {
        for (long offset = 0; offset < length; ) {
            long chunk = reserveSendBytes(length - offset);
            MemoryCopy.copyIn(array, address + offset, sendPosition, chunk);
            sendPosition += chunk;
            offset += chunk;
        }
    }

    /** Writes {@code length} body bytes of {@code value} directly into the send window. */
    public final void generate(byte value, long length) {
        long at = sendPosition;
        if (length <= sendEnd - at) {
            sendPosition = at + length;
            MemoryCopy.set(at, value, length);
        } else {
            generateInChunks(value, length);
        }
    }

    private void generateInChunks(byte value, long length) {
        for (long remaining = length; remaining > 0; ) {
            long chunk = reserveSendBytes(remaining);
            MemoryCopy.set(sendPosition, value, chunk);
            sendPosition += chunk;
            remaining -= chunk;
        }
    }

    /** Waits for space, and returns the free bytes in the send window, up to {@code maxBytes}. */
    private long reserveSendBytes(long maxBytes) {
        if (sendPosition == sendEnd) {
            makeRoom();
        }
        return Math.min(maxBytes, sendEnd - sendPosition);
    }

    /** Returns whether the next header is already in the receive window. */
    public final boolean hasHeader() {
        return receiveEnd - receivePosition >= MessageHeader.BYTES;
    }

    /** Returns whether all received bytes have been read. */
    public boolean isDrained() {
        return receivePosition == receiveEnd;
    }

    /** Returns the kernel's arrival timestamp of the current message, or 0 if it is unknown. */
    public long arrivalNs() {
        return 0;
    }

    /** Marks the start of a payload of {@code length} bytes, for {@link #getBodyFraction}. */
    public void beginBody(long length) {}

    /** Returns the fraction of that payload received so far, or 0 once it is complete. Any thread may call it. */
    public double getBodyFraction() {
        return 0;
    }

    /** Tries once to get the next header into the receive window. */
    public boolean fetchHeader() {
        return refill(MessageHeader.BYTES);
    }

    @Override
    public long poll() {
        if (!hasHeader() && !fetchHeader()) {
            return MessageHeader.NONE;
        }
        long header = UnsafeApi.getLong(consume(MessageHeader.BYTES));
        if (header == MessageHeader.NONE) {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
        return header;
    }

    @Override
    public final long readLong() {
        if (receiveEnd - receivePosition < Long.BYTES) {
            awaitBody(Long.BYTES);
        }
        return UnsafeApi.getLong(consume(Long.BYTES));
    }

    @Override
    public final void read(@Nullable Object array, long address, long length) {
        if (length <= receiveEnd - receivePosition) {
            MemoryCopy.copy(null, consume(length), array, address, length);
        } else {
            readInChunks(array, address, length);
        }
    }

    private void readInChunks(@Nullable Object array, long address, long length) {
        for (long offset = 0; offset < length; ) {
            offset += readSome(array, address + offset, length - offset);
        }
    }

    /** Waits for body bytes, and copies up to {@code maxBytes} of them. */
    protected long readSome(@Nullable Object array, long address, long maxBytes) {
        long chunk = available(maxBytes);
        MemoryCopy.copy(null, consume(chunk), array, address, chunk);
        return chunk;
    }

    @Override
    public final long available(long maxBytes) {
        if (receivePosition == receiveEnd) {
            awaitBody(1);
        }
        return Math.min(maxBytes, receiveEnd - receivePosition);
    }

    @Override
    public final long consume(long length) {
        long at = receivePosition;
        receivePosition = at + length;
        return at;
    }

    private void awaitBody(int minBytes) {
        for (long spins = 0; !refill(minBytes); spins++) {
            idleInBody(spins);
        }
    }

    protected final void idleInBody(long spins) {
        // The peer may be waiting for the unflushed part of the last reply before it sends more.
        if (spins == 0 && !draining) {
            flush();
        }
        idle(spins, WaitContext.SLEEP_MS);
    }

    @Override
    public void idle(long spins, int maxSleepMs) {
        pause(spins, true, false, maxSleepMs);
    }

    /** Receives a pending reply or idles, when the link is not writable. */
    protected final void idleWhileBlocked(long spins) {
        BooleanSupplier drain = waitContext.getDrainCallback();
        if (drain != null) {
            draining = true;
            boolean received = drain.getAsBoolean();
            draining = false;
            if (received) {
                return;
            }
        }
        pause(spins, drain != null, true, WaitContext.SLEEP_MS);
    }

    private void pause(long spins, boolean forInput, boolean forOutput, int maxSleepMs) {
        timeWait(spins > 0);
        if (JitConstants.SLEEPS && maxSleepMs > 0) {
            waitContext.check(forInput);

            sleep(forInput, forOutput, maxSleepMs);
            timeWait(true);
        } else if ((spins & checkMask) == checkMask) {
            checkAbortAndYield(spins, forInput);
        }
    }

    private void timeWait(boolean isSameWait) {
        if (JitConstants.TIMES_WAITS) {
            waitContext.recordWaitTime(isSameWait);
        }
    }

    private void checkAbortAndYield(long spins, boolean forInput) {
        waitContext.check(forInput);

        // After a long wait, the peer or a compiler thread may need this CPU.
        if (spins >= spinsBeforeYield) {
            Thread.yield();
        }
    }
}
