package perftest.transport;

import static java.util.Objects.requireNonNull;

import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Optional;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import perftest.measure.Metric;
import perftest.measure.Probe;
import perftest.plan.Applicability;
import perftest.spec.Failure;

/** The path MTU and segmentation offload (GSO) state of a connected datagram socket. */
public final class DatagramPath implements Probe {

    private static final int IP = 0;
    private static final int IP_MTU = 14;
    private static final int IPV6 = 41;
    private static final int IPV6_MTU = 24;
    private static final int UDP = 17;
    private static final int UDP_SEGMENT = 103;
    private static final int UDP_GRO = 104;

    private final @Nullable Socket nativeSocket;
    private final boolean isIpv6;
    private final boolean supportsGso;

    /** 0 if unknown. */
    private volatile int mtu;

    private volatile boolean segmented;
    private volatile @Nullable IOException lastError;

    /**
     * @param nativeSocket null without Netty's native library
     * @param usesGro whether to enable GRO, which is faster but makes arrival times and drop counts less precise
     */
    public DatagramPath(@Nullable Socket nativeSocket, InetAddress peer, boolean isStream, boolean usesGro) {
        this.nativeSocket = nativeSocket;
        isIpv6 = peer instanceof Inet6Address;
        supportsGso = isStream && setGro(usesGro);
        readMtu();
    }

    /** Returns whether the kernel supports GRO, which implies GSO. */
    private boolean setGro(boolean enabled) {
        try {
            if (nativeSocket != null) {
                nativeSocket.setIntOpt(UDP, UDP_GRO, enabled ? 1 : 0);
            }
            return nativeSocket != null;
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    /** Refreshes the MTU, which an ICMP message can lower at any time. Keeps the last value while there is no route. */
    public void readMtu() {
        try {
            if (nativeSocket != null) {
                mtu = isIpv6 ? nativeSocket.getIntOpt(IPV6, IPV6_MTU) : nativeSocket.getIntOpt(IP, IP_MTU);
            }
        } catch (IOException | RuntimeException noRoute) {
            return;
        }
    }

    private int getMaxDatagramBytes() {
        return mtu - (isIpv6 ? 40 : 20) - 8;
    }

    /** Returns the maximum GSO segment size, or a value of 0 or less if GSO is unavailable. */
    public int getMaxSegmentBytes() {
        return supportsGso ? getMaxDatagramBytes() : 0;
    }

    /** Sets the GSO segment size for later writes; 0 disables segmentation. */
    public void setSegmentBytes(int bytes) throws IOException {
        requireNonNull(nativeSocket).setIntOpt(UDP, UDP_SEGMENT, bytes);
    }

    /** Records whether windows of datagrams are currently sent with GSO. */
    public void setSegmented(boolean isSegmented) {
        segmented = isSegmented;
    }

    public void recordError(IOException error) {
        lastError = error;
    }

    public Optional<String> getLastError() {
        return Optional.ofNullable(lastError).map(Failure::describe);
    }

    public boolean isSegmented() {
        return segmented;
    }

    @Override
    public void read(ObjLongConsumer<Metric> sink) {
        readMtu();
        if (mtu > 0) {
            sink.accept(Metric.PATH_MTU, mtu);
            sink.accept(Metric.LARGEST_UNFRAGMENTED, (long) getMaxDatagramBytes() - Applicability.DATAGRAM_OVERHEAD);
        }
    }
}
