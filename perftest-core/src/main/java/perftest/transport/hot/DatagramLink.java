package perftest.transport.hot;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.agrona.UnsafeApi;
import perftest.plan.Applicability;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.Failure;
import perftest.transport.DatagramPath;
import perftest.transport.Medium;
import perftest.transport.MessageHeader;
import perftest.transport.WaitContext;
import perftest.transport.Wire;

/**
 * A link that sends each message as one datagram: the flow's prefix, the header and the body. Messages of equal length between
 * two flushes are sent in one system call (GSO), and may be received in one (GRO).
 *
 * Socket errors are transient, caused by link state, routes and ICMP messages, so none ends the test. A datagram that cannot be
 * sent counts as lost, and a persistent error shows as a stall.
 */
final class DatagramLink extends WireLink {
    private static final int STAGING_BYTES = 64 << 10;
    private static final int PREFIX_BYTES = Long.BYTES + MessageHeader.BYTES;
    /** UDP_MAX_SEGMENTS of the oldest kernels that have GSO. */
    private static final int MAX_SEGMENTS = 64;

    /** The maximum number of windows before GSO is retried on a device that rejected it. */
    private static final int MAX_UNSEGMENTED_WINDOWS = 1024;

    private final long mark;
    private final DatagramPath path;
    private int largestSegment;
    private int currentSegmentBytes;
    private int datagramBytes;
    private int stagedCount;
    private boolean stamped;
    private long arrivedEnd;
    private boolean segmented;
    private int backoffWindows;
    private int unsegmentedWindows;
    private long errorCount;
    private long receiveCount;
    private long timestampedReceiveCount;
    private long arrivalNs;

    static BufferedLink create(Medium.Datagrams datagrams, WaitContext waitContext) {
        return new DatagramLink(datagrams.wire(), waitContext, datagrams.prefix(), datagrams.path());
    }

    private DatagramLink(Wire wire, WaitContext waitContext, long mark, DatagramPath path) {
        super(wire, waitContext, STAGING_BYTES, STAGING_BYTES);
        this.mark = mark;
        this.path = path;
        largestSegment = path.getMaxSegmentBytes();
        arrivedEnd = receiveBuffer;
    }

    @Override
    public void begin(long header) {
        int bytes = PREFIX_BYTES + (int) MessageHeader.length(header);
        if (bytes != datagramBytes
                || bytes > largestSegment
                || stagedCount == MAX_SEGMENTS
                || sendPosition - sendBuffer + bytes > Applicability.MAX_DATAGRAM_BYTES) {
            flush();
        }
        datagramBytes = bytes;
        stagedCount++;
        writeLong(mark);
        writeLong(header);
    }

    @Override
    public void writeTimestamped(int lowerHalf) {
        stamped = true;
        writeLong(Integer.toUnsignedLong(lowerHalf));
    }

    @Override
    public void sendZeroCopy(long address, long length) {
        write(null, address, length);
    }

    @Override
    public void sendFramed(long address, long length) {
        if (stagedCount > 1) {
            super.sendFramed(address, length);
            return;
        }
        sendWithRetry(stageBefore(address));
        countStaged();
    }

    @Override
    public void flush() {
        if (stagedCount == 0) {
            return;
        }
        if (stagedCount == 1) {
            sendEach();
        } else {
            sendWindow();
        }
        countStaged();
        sendPosition = sendBuffer;
    }

    private void countStaged() {
        sentCount += stagedCount;
        stagedCount = 0;
        stamped = false;
    }

    private void sendWindow() {
        if (unsegmentedWindows > 0) {
            unsegmentedWindows--;
            sendEach();
        } else if (sendSegmented()) {
            backoffWindows = 0;
        } else if (sendEach()) {
            // Only GSO was rejected, as some devices and tunnels do.
            unsegmentedWindows = backoffWindows;
            backoffWindows = Math.min(MAX_UNSEGMENTED_WINDOWS, 2 * backoffWindows + 1);
        }
    }

    private boolean sendSegmented() {
        try {
            setSegment(datagramBytes);
            stampAndTransmit(sendBuffer, (int) (sendPosition - sendBuffer));
            setSegmented(true);
        } catch (IOException e) {
            // If GSO has worked before, this is a path error and not a rejection by the device.
            if (segmented) {
                errorCount++;
                recordError(e);
            }
            setSegmented(false);
            readMtu();
        }
        return segmented;
    }

    /** Returns whether every datagram was sent. */
    private boolean sendEach() {
        boolean allSent = true;
        for (long address = sendBuffer; address < sendPosition; address += datagramBytes) {
            allSent &= sendWithRetry(address);
        }
        return allSent;
    }

    /** Retries once, since the first error may come from an ICMP message about an earlier datagram. */
    private boolean sendWithRetry(long address) {
        if (sendOne(address)) {
            return true;
        }
        errorCount++;
        return sendOne(address);
    }

    private boolean sendOne(long address) {
        try {
            setSegment(0);
            stampAndTransmit(address, datagramBytes);
            return true;
        } catch (IOException e) {
            recordError(e);
            return false;
        }
    }

    /** Reads the clock immediately before the system call, since any code between them would count as jitter. */
    private void stampAndTransmit(long start, int length) throws IOException {
        if (JitConstants.TIMESTAMPED && stamped) {
            int nowNs = (int) waitContext.nanoTime();
            for (long address = start; address < start + length; address += datagramBytes) {
                UnsafeApi.putInt(address + PREFIX_BYTES + Integer.BYTES, nowNs);
            }
        }
        transmit(start, length);
    }

    private void setSegment(int bytes) throws IOException {
        if (currentSegmentBytes != bytes) {
            path.setSegmentBytes(bytes);
            currentSegmentBytes = bytes;
        }
    }

    private void setSegmented(boolean isSegmented) {
        if (segmented != isSegmented) {
            segmented = isSegmented;
            path.setSegmented(isSegmented);
        }
    }

    private void recordError(IOException error) {
        if (error instanceof ClosedChannelException) {
            throw wrapIoException(error);
        }
        path.recordError(error);
        readMtu();
    }

    private void readMtu() {
        path.readMtu();
        largestSegment = path.getMaxSegmentBytes();
        setSegmented(segmented && datagramBytes <= largestSegment);
    }

    @Override
    public long arrivalNs() {
        if (timestampedReceiveCount != receiveCount) {
            timestampedReceiveCount = receiveCount;
            arrivalNs = wire.arrivalNs();
        }
        return arrivalNs;
    }

    @Override
    public long getReceiveCallCount() {
        return receiveCount;
    }

    @Override
    public long getErrorCount() {
        return errorCount;
    }

    @Override
    public boolean isDrained() {
        return arrivedEnd - receiveEnd < PREFIX_BYTES;
    }

    @Override
    public void reclaimZeroCopyBuffers() {}

    @Override
    public boolean fetchHeader() {
        if (isDrained()) {
            receivePosition = JitConstants.POSTS ? postedAddress - HEADROOM : receiveBuffer;
            receiveEnd = receivePosition;
            arrivedEnd = receivePosition
                    + receive(receivePosition, JitConstants.POSTS ? HEADROOM + postedBytes : STAGING_BYTES);
            receiveCount += arrivedEnd > receivePosition ? 1 : 0;
        }
        return !isDrained();
    }

    @Override
    public long poll() {
        while (fetchHeader()) {
            long start = receiveEnd;
            long header = UnsafeApi.getLong(start + Long.BYTES);
            receivePosition = start + PREFIX_BYTES;
            receiveEnd = receivePosition + MessageHeader.length(header);
            if (receiveEnd > arrivedEnd || UnsafeApi.getLong(start) != mark) {
                receiveEnd = arrivedEnd;
            } else if (MessageHeader.kind(header) != 0) {
                receivedCount++;
                return header;
            }
        }
        return MessageHeader.NONE;
    }

    private int receive(long address, int capacity) {
        try {
            // Wire.read returns -1 for an empty datagram.
            return Math.max(0, wire.read(address, capacity));
        } catch (IOException e) {
            errorCount++;
            recordError(e);
            return 0;
        }
    }

    @Override
    protected void makeRoom() {
        throw new IllegalStateException("message exceeds the length in its header: datagramBytes=" + datagramBytes);
    }

    @Override
    protected boolean refill(int minBytes) {
        throw new Failure("truncated datagram: expected at least " + minBytes + " more bytes");
    }
}
