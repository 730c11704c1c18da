package perftest.workload.hot;

import java.io.IOException;
import org.agrona.BufferUtil;
import org.agrona.CloseHelper;
import org.agrona.UnsafeApi;
import perftest.platform.jvm.hot.JitConstants;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Failure;
import perftest.text.Units;
import perftest.transport.ConnectionFactory;
import perftest.transport.MessageHeader;
import perftest.transport.PageOffsets;
import perftest.transport.WaitContext;
import perftest.transport.Wire;
import perftest.transport.hot.BufferedLink;
import perftest.workload.DueTimes;
import perftest.workload.LoopSetup;

/**
 * Both ends of {@code connect_lat}. The server closes first, so TIME-WAIT stays with it and the client's ports are free
 * at once. An iteration counts only after the whole reply and an orderly close.
 */
final class ConnectLoop extends MessageLoop implements RequestSchedule.Requester {
    /** The clock is read once in {@code CLOCK_MASK + 1} empty polls. */
    private static final long CLOCK_MASK = 255;

    private static final int RECEIVE_BYTES = 256 << 10;

    private static final boolean HAS_SLOTS = JitConstants.MIXED || JitConstants.MULTI_BUFFER;

    private final SharedFrames frames = (SharedFrames) operation;
    private final RequestSchedule schedule = new RequestSchedule(operation, meter);
    private final ConnectionFactory factory;

    private final int prefixBytes;
    private final NativeMemory receiveMemory;
    private final long receiveAddress;
    private long stalledSinceNs;

    ConnectLoop(LoopSetup setup, BufferedLink link, ConnectionFactory factory) {
        super(setup, link);
        this.factory = factory;

        byte[] prefix = factory.getPrefix();
        prefixBytes = prefix.length;
        for (int slot = 0; slot < frames.layout.count; slot++) {
            UnsafeApi.copyMemory(prefix, BufferUtil.ARRAY_BASE_OFFSET, null, getSendAddress(slot), prefixBytes);
        }
        receiveMemory = NativeMemory.allocateZeroed((long) PageOffsets.RECEIVE_STAGING + RECEIVE_BYTES);
        receiveAddress = receiveMemory.address() + PageOffsets.RECEIVE_STAGING;
    }

    @Override
    public void start(DueTimes dueTimes) {
        schedule.start(dueTimes);
    }

    @Override
    public void run(int count) {
        if (schedule.isPaced()) {
            schedule.run(this, count);
            return;
        }
        controlReceived = false;
        for (int i = 0; i < count && !controlReceived; i++) {
            if (JitConstants.RESPONDER) {
                serveConnection();
            } else {
                trySend(meter.nowNs);
            }
        }
    }

    /** {@link #trySend} has already read the reply. */
    @Override
    public boolean pollReplies() {
        return false;
    }

    @Override
    public boolean trySend(long dueNs) {
        int slot = HAS_SLOTS ? (int) (frames.sent % frames.layout.count) : 0;
        frames.send();
        try (Wire wire = connect()) {
            write(wire, slot);
            read(wire, slot, 0);
            awaitClose(wire);
        } catch (IOException e) {
            throw createFailure(e);
        }
        frames.received++;
        meter.recordSince(dueNs);
        return true;
    }

    @Override
    public void idle(long spins, int maxSleepMs) {
        link.idle(spins, maxSleepMs);
    }

    private Failure createFailure(IOException cause) {
        return new Failure("connection " + (frames.received + 1) + " failed", cause);
    }

    private void awaitClose(Wire wire) throws IOException {
        for (long spins = 0; ; spins = idleOnWire(wire, spins, true)) {
            int length = wire.read(receiveAddress, 1);
            if (length > 0) {
                throw new IOException("received unexpected bytes after the reply");
            } else if (length < 0) {
                return;
            }
        }
    }

    private Wire connect() throws IOException {
        for (long spins = 0; ; spins++) {
            Wire wire = factory.next(MAX_SLEEP_MS);
            if (wire != null) {
                return wire;
            }
            checkTimeout(spins);
        }
    }

    /** Returns after one connection or one control message. */
    private void serveConnection() {
        for (long spins = 0; !(link.hasHeader() && pollMessage()); spins++) {
            try (Wire wire = factory.next(MAX_SLEEP_MS)) {
                if (wire != null) {
                    int slot = HAS_SLOTS ? readSlot(wire) : 0;
                    read(wire, slot, HAS_SLOTS ? MessageHeader.BYTES : 0);
                    write(wire, slot);
                    frames.received++;
                    return;
                }
            } catch (IOException e) {
                throw createFailure(e);
            }
            if (factory.linkHasInput() && pollMessage()) {
                return;
            }
            idleAfterPoll(spins, MAX_SLEEP_MS);
        }
    }

    private long getSendAddress(int slot) {
        return frames.address + frames.layout.getPosition(slot) - prefixBytes;
    }

    private void write(Wire wire, int slot) throws IOException {
        long bytes = prefixBytes + frames.prepare(frames.layout.getPosition(slot), 1);
        long spins = 0;
        for (long address = getSendAddress(slot), end = address + bytes; address < end; ) {
            int written = wire.write(address, (int) Math.min(SharedFrames.MAX_WRITE_BYTES, end - address));
            address += written;
            spins = written > 0 ? 0 : idleOnWire(wire, spins, false);
        }
    }

    /** Reads a request's header, whose tag is its slot. Any worker may get a connection, so none can count them. */
    private int readSlot(Wire wire) throws IOException {
        for (int offset = 0; offset < MessageHeader.BYTES; ) {
            offset += readSome(wire, receiveAddress + offset, offset, MessageHeader.BYTES);
        }
        long header = UnsafeApi.getLong(receiveAddress);
        int slot = MessageHeader.tag(header);
        if (slot >= frames.peerLayout.count) {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
        frames.read(frames.peerLayout.getPosition(slot), null, receiveAddress, MessageHeader.BYTES);
        return slot;
    }

    /** Reads the frame of {@code slot} from byte {@code start} on. */
    private void read(Wire wire, int slot, long start) throws IOException {
        for (long offset = start, bytes = frames.peerLayout.getFrameBytes(slot); offset < bytes; ) {
            int length = readSome(wire, receiveAddress, offset, bytes);
            frames.read(frames.peerLayout.getPosition(slot) + offset, null, receiveAddress, length);
            offset += length;
        }
    }

    /** Waits for some of the bytes from {@code offset} to {@code end} of a frame, and returns their count. */
    private int readSome(Wire wire, long address, long offset, long end) throws IOException {
        for (long spins = 0; ; spins = idleOnWire(wire, spins, true)) {
            int length = wire.read(address, (int) Math.min(RECEIVE_BYTES, end - offset));
            if (length < 0) {
                throw new IOException("closed by the peer after " + offset + " of " + end + " bytes");
            } else if (length > 0) {
                return length;
            }
        }
    }

    private long idleOnWire(Wire wire, long spins, boolean forInput) throws IOException {
        if (JitConstants.SLEEPS) {
            wire.sleep(forInput, !forInput, WaitContext.SLEEP_MS);
        }
        checkTimeout(spins);
        return spins + 1;
    }

    /** Any worker of the server may have this connection, so the stall detector of the links cannot monitor it. */
    private void checkTimeout(long spins) throws IOException {
        idleAfterPoll(spins, MAX_SLEEP_MS);
        if (spins == 0) {
            stalledSinceNs = meter.readClock();
        } else if ((JitConstants.SLEEPS || (spins & CLOCK_MASK) == 0)
                && meter.readClock() - stalledSinceNs > factory.timeoutNs()) {
            String symptom = JitConstants.RESPONDER ? "no data transferred" : "no response";
            throw new IOException(symptom + " for " + Units.formatDuration(factory.timeoutNs()));
        }
    }

    @Override
    public void close() {
        CloseHelper.closeAll(factory, receiveMemory);
    }
}
