package perftest.transport.hot;

import java.io.IOException;
import org.agrona.UnsafeApi;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Failure;
import perftest.transport.PageOffsets;
import perftest.transport.WaitContext;
import perftest.transport.Wire;

/** The base of stream and datagram links: a wire, and a staging buffer for each direction. */
abstract class WireLink extends BufferedLink {
    private static final int POLLS_PER_CHECK = 32;

    final Wire wire;
    final long sendBuffer;
    final long receiveBuffer;
    long sentCount;
    long receivedCount;

    long postedAddress;
    int postedBytes;

    private final NativeMemory staging;

    /** @param sendBytes a multiple of the page size */
    WireLink(Wire wire, WaitContext waitContext, int sendBytes, int receiveBytes) {
        super(waitContext, POLLS_PER_CHECK);
        this.wire = wire;
        staging = NativeMemory.allocateZeroed((long) sendBytes + PageOffsets.RECEIVE_STAGING + receiveBytes);
        sendBuffer = staging.address() + PageOffsets.SEND_STAGING;
        receiveBuffer = staging.address() + sendBytes + PageOffsets.RECEIVE_STAGING;
        sendPosition = sendBuffer;
        sendEnd = sendBuffer + sendBytes;
        receivePosition = receiveBuffer;
        receiveEnd = receiveBuffer;
    }

    @Override
    public final void postReceiveBuffer(long address, int length) {
        postedAddress = address;
        postedBytes = length;
    }

    /** Moves the staged bytes into the headroom before {@code address}, and returns their new start address. */
    final long stageBefore(long address) {
        long bytes = sendPosition - sendBuffer;
        for (long offset = 0; offset < bytes; offset += Long.BYTES) {
            UnsafeApi.putLong(address - bytes + offset, UnsafeApi.getLong(sendBuffer + offset));
        }
        sendPosition = sendBuffer;
        return address - bytes;
    }

    /** Blocks until all {@code length} bytes are written. */
    final void transmit(long address, int length) throws IOException {
        long spins = 0;
        for (int offset = 0; offset < length; ) {
            int count = wire.write(address + offset, length - offset);
            offset += count;
            spins = afterWrite(count, spins);
        }
    }

    /** Idles if {@code writtenBytes} is 0, and returns the number of consecutive empty writes. */
    final long afterWrite(long writtenBytes, long spins) {
        if (writtenBytes > 0) {
            return 0;
        }
        idleWhileBlocked(spins);
        return spins + 1;
    }

    @Override
    protected final void sleep(boolean forInput, boolean forOutput, int timeoutMs) {
        try {
            wire.sleep(forInput, forOutput, timeoutMs);
        } catch (IOException e) {
            throw wrapIoException(e);
        }
    }

    static Failure wrapIoException(IOException cause) {
        return new Failure("the data connection failed", cause);
    }

    @Override
    public final long getSentCount() {
        return sentCount;
    }

    @Override
    public final long getReceivedCount() {
        return receivedCount;
    }

    @Override
    public final void close() {
        wire.close();
        staging.close();
    }
}
