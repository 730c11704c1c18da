package perftest.transport.hot;

import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;
import perftest.spec.Failure;
import perftest.spi.MessageTransceiver;
import perftest.transport.Medium;
import perftest.transport.MessageHeader;
import perftest.transport.PluginThread;
import perftest.transport.PluginThread.Call;
import perftest.transport.WaitContext;

/**
 * A link over a plug-in's transceiver. The send window is exactly the message that {@link #begin} announced, so every
 * message starts there, and becomes one message of the plug-in.
 */
public final class MessageLink extends BufferedLink {
    private static final int POLLS_PER_CHECK = 32;

    /** A transceiver cannot block, so {@code -E sleep} parks between polls. */
    private static final long PARK_NS = 50_000;

    private final MessageTransceiver transceiver;
    private final PluginThread thread;
    // The collector frees these, so a plug-in that retains one cannot corrupt memory.
    private final ByteBuffer sendBuffer;
    private final ByteBuffer receiveBuffer;
    private final long sendAddress;
    private final long receiveAddress;
    private boolean needsFlush;
    private long sentCount;
    private long receivedCount;

    static BufferedLink create(Medium.Messages messages, WaitContext waitContext) {
        return new MessageLink(messages, waitContext);
    }

    private MessageLink(Medium.Messages messages, WaitContext waitContext) {
        super(waitContext, POLLS_PER_CHECK);
        transceiver = messages.transceiver();
        thread = messages.thread();
        sendBuffer = ByteBuffer.allocateDirect(messages.maxMessageBytes());
        receiveBuffer = ByteBuffer.allocateDirect(messages.maxMessageBytes());
        sendAddress = BufferUtil.address(sendBuffer);
        receiveAddress = BufferUtil.address(receiveBuffer);
        sendPosition = sendAddress;
        sendEnd = sendAddress;
    }

    @Override
    public void begin(long header) {
        sendStaged();
        long length = MessageHeader.BYTES + MessageHeader.length(header);
        if (length > sendBuffer.capacity()) {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
        UnsafeApi.putLong(sendAddress, header);
        sendPosition = sendAddress + MessageHeader.BYTES;
        sendEnd = sendAddress + length;
    }

    private void sendStaged() {
        int length = (int) (sendPosition - sendAddress);
        if (length == 0) {
            return;
        }
        // Counted before it is accepted, so that the peer detects permanent back pressure as a stall.
        sentCount++;
        for (long spins = 0; !trySend(length); spins++) {
            tryFlush();
            idleWhileBlocked(spins);
        }
        sendPosition = sendAddress;
        sendEnd = sendAddress;
        needsFlush = true;
    }

    @Override
    public void flush() {
        sendStaged();
        for (long spins = 0; needsFlush && !tryFlush(); spins++) {
            idleWhileBlocked(spins);
        }
        needsFlush = false;
    }

    private boolean trySend(int length) {
        try {
            thread.enter(Call.SEND);
            return transceiver.send(sendBuffer.clear().limit(length));
        } catch (Exception | Error e) {
            throw thread.createFailure(Call.SEND, e);
        } finally {
            thread.exit();
        }
    }

    private boolean tryFlush() {
        try {
            thread.enter(Call.FLUSH);
            return transceiver.flush();
        } catch (Exception | Error e) {
            throw thread.createFailure(Call.FLUSH, e);
        } finally {
            thread.exit();
        }
    }

    @Override
    protected boolean refill(int minBytes) {
        try {
            thread.enter(Call.RECEIVE);
            if (!transceiver.receive(receiveBuffer.clear())) {
                return false;
            }
            int length = receiveBuffer.position();
            long expected = MessageHeader.BYTES + MessageHeader.length(UnsafeApi.getLong(receiveAddress));
            if (length != expected) {
                throw new Failure("invalid message: length=" + length + ", expected=" + expected);
            }
            receivePosition = receiveAddress;
            receiveEnd = receiveAddress + length;
            receivedCount++;
            return true;
        } catch (Exception | Error e) {
            throw thread.createFailure(Call.RECEIVE, e);
        } finally {
            thread.exit();
        }
    }

    @Override
    protected void makeRoom() {
        throw new IllegalStateException("a message is longer than its header announced");
    }

    @Override
    public void sendZeroCopy(long address, long length) {
        write(null, address, length);
    }

    @Override
    public void reclaimZeroCopyBuffers() {}

    @Override
    protected void sleep(boolean forInput, boolean forRoom, int millis) {
        LockSupport.parkNanos(PARK_NS);
    }

    @Override
    public long getSentCount() {
        return sentCount;
    }

    @Override
    public long getReceivedCount() {
        return receivedCount;
    }

    /** The endpoint closes the transceiver. */
    @Override
    public void close() {}
}
