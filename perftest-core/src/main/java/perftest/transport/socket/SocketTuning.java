package perftest.transport.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SelectableChannel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Probe;
import perftest.platform.linux.FileDescriptors;
import perftest.platform.linux.SocketDropProbe;
import perftest.spec.Failure;
import perftest.spec.SocketOptions;
import perftest.transport.DataPath;
import perftest.transport.SocketType;

/** Sets and reads a socket's options. Those that the JDK lacks use Linux's constants and Netty's native library. */
final class SocketTuning implements Probe {
    private static final int SOL_SOCKET = 1;
    private static final int SO_BINDTODEVICE = 25;
    private static final int IP = 0;
    private static final int IP_TOS = 1;
    private static final int TCP = 6;
    private static final int TCP_CONGESTION = 13;
    private static final int TCP_CA_NAME_MAX = 16;

    /** The kernel doubles this, to about 80 ms of full datagrams at 2 Gbit/s. A flow's sockets share it. */
    private static final int DATAGRAM_BUFFER_BYTES = 16 << 20;

    private static final int MIN_DATAGRAM_BUFFER_BYTES = 1 << 20;
    private static final int ECN_BITS = 2;

    private final SocketType type;
    private final SocketOptions options;
    private final NetworkChannel channel;
    private final SelectableChannel socket;
    private @Nullable Socket nativeSocket;

    SocketTuning(SocketType type, SocketOptions options, SelectableChannel socket) {
        this.type = type;
        this.options = options;
        this.socket = socket;
        channel = (NetworkChannel) socket;
    }

    /** Returns null without Netty's native library. Created lazily, since its constructor makes a system call. */
    @Nullable
    Socket findNativeSocket() {
        if (nativeSocket == null && SocketPaths.hasNativeLibrary()) {
            nativeSocket = new Socket(FileDescriptors.of(socket));
        }
        return nativeSocket;
    }

    private Socket requireNativeSocket(String option) {
        SocketPaths.requireNativeLibrary(option);
        return requireNonNull(findNativeSocket());
    }

    /** On TCP, call this before {@code connect} or {@code listen}: the handshake fixes the window scale and the route. */
    void applyBeforeHandshake(DataPath path) throws IOException {
        Long bytes = options.receiveBuffer();
        if (bytes != null) {
            SocketBuffer.RECEIVE.setSize(socket, bytes.intValue());
        }
        bindToDevice(path);
    }

    /** Enlarges the buffer, so that a briefly descheduled receiver loses no datagrams. */
    void enlargeReceiveBuffer(int socketCount) throws IOException {
        int bytes = Math.max(MIN_DATAGRAM_BUFFER_BYTES, DATAGRAM_BUFFER_BYTES / socketCount);
        if (options.receiveBuffer() == null && channel.getOption(StandardSocketOptions.SO_RCVBUF) < bytes) {
            SocketBuffer.RECEIVE.setSize(socket, bytes);
        }
    }

    /** Restricts the socket to the path's interface, for sending and receiving. */
    private void bindToDevice(DataPath path) {
        if (path.device().isEmpty()) {
            return;
        }
        String cause = "Netty's native library did not load";
        Socket raw = findNativeSocket();
        try {
            if (raw != null) {
                raw.setRawOpt(
                        SOL_SOCKET,
                        SO_BINDTODEVICE,
                        ByteBuffer.wrap(path.device().getBytes(UTF_8)));
                return;
            }
        } catch (IOException | RuntimeException e) {
            cause = "before Linux 5.7 that needs CAP_NET_RAW (" + e.getMessage() + ")";
        }
        if (!path.routed()) {
            throw new Failure("the route to the peer does not use " + path.device()
                    + ", and a socket cannot be bound to it: " + cause);
        }
    }

    /** Sets the options that take effect at any time. */
    void apply() throws IOException {
        Long sendBuffer = options.sendBuffer();
        if (sendBuffer != null) {
            SocketBuffer.SEND.setSize(socket, sendBuffer.intValue());
        }
        Integer dscp = options.dscp();
        if (dscp != null && type.isNetwork()) {
            // On a dual-stack socket the JDK sets only IPV6_TCLASS, which leaves IPv4 packets unmarked.
            channel.setOption(StandardSocketOptions.IP_TOS, dscp << ECN_BITS);
            requireNativeSocket("--dscp").setIntOpt(IP, IP_TOS, dscp << ECN_BITS);
        }
        if (type == SocketType.TCP) {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, !options.nagle());
        }
        setCongestion();
    }

    /**
     * Call this before the handshake, since BBR's pacing stays on once BBR has started, and again after it, since a
     * route's {@code congctl} overrides the option.
     */
    void setCongestion() {
        String name = options.congestion();
        if (name == null || type != SocketType.TCP) {
            return;
        }
        Socket raw = requireNativeSocket("--congestion");
        try {
            raw.setRawOpt(TCP, TCP_CONGESTION, ByteBuffer.wrap(name.getBytes(UTF_8)));
        } catch (IOException | RuntimeException e) {
            throw new Failure("the kernel rejects the congestion control " + name
                    + "; see net.ipv4.tcp_allowed_congestion_control");
        }
    }

    Probe createCounterProbe() {
        Socket raw = findNativeSocket();
        if (raw == null) {
            return type == SocketType.UDP ? SocketDropProbe.of(socket) : sink -> {};
        }
        return type.isNetwork() ? new SocketCounters(raw, type == SocketType.TCP, !isIpv4(raw)) : sink -> {};
    }

    private static boolean isIpv4(Socket socket) {
        InetSocketAddress local = socket.localAddress();
        return local != null && local.getAddress() instanceof Inet4Address;
    }

    Map<String, String> readFacts() {
        Socket raw = findNativeSocket();
        Map<String, String> facts = new LinkedHashMap<>();
        try {
            if (channel.getLocalAddress() instanceof InetSocketAddress local) {
                int trafficClass = raw != null && local.getAddress() instanceof Inet4Address
                        ? raw.getIntOpt(IP, IP_TOS)
                        : channel.getOption(StandardSocketOptions.IP_TOS);
                facts.put("address", local.getAddress().getHostAddress());
                facts.put("port", Integer.toString(local.getPort()));
                facts.put("dscp", Integer.toString(trafficClass >> ECN_BITS));
            }
            if (type == SocketType.TCP) {
                facts.put("nagle", channel.getOption(StandardSocketOptions.TCP_NODELAY) ? "off" : "on");
                if (raw != null) {
                    byte[] name = new byte[TCP_CA_NAME_MAX];
                    raw.getRawOpt(TCP, TCP_CONGESTION, ByteBuffer.wrap(name));
                    facts.put("congestion", new String(name, UTF_8).trim());
                }
            }
            return facts;
        } catch (IOException e) {
            throw new Failure("cannot read the socket's options", e);
        }
    }

    @Override
    public void read(ObjLongConsumer<Metric> sink) {
        try {
            sink.accept(Metric.SNDBUF, channel.getOption(StandardSocketOptions.SO_SNDBUF));
            sink.accept(Metric.RCVBUF, channel.getOption(StandardSocketOptions.SO_RCVBUF));
            sink.accept(
                    Metric.RETRANSMITS, Metrics.readFrom(createCounterProbe()).get(Metric.RETRANSMITS));
        } catch (IOException e) {
            throw new Failure("cannot read the socket's buffer sizes", e);
        }
    }
}
