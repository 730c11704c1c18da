package perftest.transport.socket;

import io.netty.channel.ChannelException;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Probe;

/** Reads the kernel's counters for one TCP or UDP socket, with at most two system calls and no allocation. */
final class SocketCounters implements Probe {
    private static final int SOL_SOCKET = 1;
    private static final int SO_MEMINFO = 55;
    private static final int MEMINFO_SNDBUF = 3 * Integer.BYTES;
    private static final int MEMINFO_WMEM_QUEUED = 5 * Integer.BYTES;
    private static final int MEMINFO_DROPS = 8 * Integer.BYTES;
    private static final int TCP = 6;
    private static final int TCP_INFO = 11;

    // Offsets in struct tcp_info, from linux/tcp.h.
    private static final int OPTIONS = 5;
    private static final int SND_MSS = 16;
    private static final int SACKED = 28;
    private static final int PMTU = 60;
    private static final int RTT = 68;
    private static final int SND_CWND = 80;
    private static final int TOTAL_RETRANS = 100;
    private static final int NOTSENT_BYTES = 144;
    private static final int MIN_RTT = 148;
    private static final int BUSY_TIME = 168;
    private static final int RWND_LIMITED = 176;
    private static final int SNDBUF_LIMITED = 184;
    private static final int BYTES_SENT = 200;
    private static final int BYTES_RETRANS = 208;
    private static final int SND_WND = 228;

    private static final int HAS_TIMESTAMPS = 1;
    private static final int TIMESTAMP_BYTES = 12;

    private final Socket socket;
    private final boolean isTcp;
    private final int headerBytes;
    private final ByteBuffer optionValue =
            ByteBuffer.allocate(SND_WND + Integer.BYTES).order(ByteOrder.nativeOrder());

    SocketCounters(Socket socket, boolean isTcp, boolean isIpv6) {
        headerBytes = (isIpv6 ? 40 : 20) + 20;
        this.socket = socket;
        this.isTcp = isTcp;
    }

    @Override
    public synchronized void read(ObjLongConsumer<Metric> sink) {
        boolean hasMeminfo = readOption(SOL_SOCKET, SO_MEMINFO);
        if (!isTcp) {
            sink.accept(Metric.SOCKET_DROPS, getUnsigned(MEMINFO_DROPS));
            return;
        }
        // The kernel reports a socket as writable only while a third of its buffer is free.
        boolean isFull = hasMeminfo && 3 * getUnsigned(MEMINFO_WMEM_QUEUED) >= 2 * getUnsigned(MEMINFO_SNDBUF);
        if (!readOption(TCP, TCP_INFO)) {
            return;
        } else if (getUnsigned(SND_MSS) == 0) {
            // gVisor writes zeros for the fields that it lacks. Linux never has a segment size of 0.
            sink.accept(Metric.RTT_US, getUnsigned(RTT) > 0 ? getUnsigned(RTT) : Metrics.ABSENT);
        } else {
            sink.accept(Metric.SEND_BUFFER_FULL, isFull && getUnsigned(NOTSENT_BYTES) == 0 ? 1 : 0);
            readTcp(sink);
        }
    }

    private boolean readOption(int level, int option) {
        // Fields that an older kernel does not write stay negative, which means absent.
        Arrays.fill(optionValue.array(), (byte) -1);
        try {
            socket.getRawOpt(level, option, optionValue.clear());
            return true;
        } catch (IOException | ChannelException unsupported) {
            return false;
        }
    }

    private void readTcp(ObjLongConsumer<Metric> sink) {
        sink.accept(Metric.RETRANSMITS, getUnsigned(TOTAL_RETRANS));
        sink.accept(Metric.PATH_MTU, getPathMtu());
        sink.accept(Metric.RTT_US, getUnsigned(RTT));
        sink.accept(Metric.MIN_RTT_US, getUnsigned(MIN_RTT));
        sink.accept(Metric.CWND_BYTES, getUnsigned(SND_CWND) * getUnsigned(SND_MSS));
        sink.accept(Metric.RECEIVE_WINDOW_BYTES, getUnsigned(SND_WND));
        sink.accept(Metric.SACKED_BYTES, getUnsigned(SACKED) * getUnsigned(SND_MSS));
        sink.accept(Metric.HAS_UNSENT, Math.min(1, getUnsigned(NOTSENT_BYTES)));
        sink.accept(Metric.BUSY_US, optionValue.getLong(BUSY_TIME));
        sink.accept(Metric.RECEIVE_WINDOW_LIMITED_US, optionValue.getLong(RWND_LIMITED));
        sink.accept(Metric.SEND_BUFFER_LIMITED_US, optionValue.getLong(SNDBUF_LIMITED));
        sink.accept(Metric.SENT_BYTES, optionValue.getLong(BYTES_SENT));
        sink.accept(Metric.RETRANSMITTED_BYTES, optionValue.getLong(BYTES_RETRANS));
    }

    /** Returns the route's MTU, or the lower value implied by a clamped MSS. Half of a small window also limits the MSS. */
    private long getPathMtu() {
        long mtuFromMss = getUnsigned(SND_MSS)
                + headerBytes
                + ((optionValue.get(OPTIONS) & HAS_TIMESTAMPS) == 0 ? 0 : TIMESTAMP_BYTES);
        return 3 * getUnsigned(SND_MSS) <= getUnsigned(SND_WND)
                ? Math.min(getUnsigned(PMTU), mtuFromMss)
                : getUnsigned(PMTU);
    }

    private long getUnsigned(int offset) {
        int getUnsigned = optionValue.getInt(offset);
        return getUnsigned == -1 ? Metrics.ABSENT : Integer.toUnsignedLong(getUnsigned);
    }
}
