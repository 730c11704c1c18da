package perftest.session;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import perftest.control.Handshake;
import perftest.control.PeerLostException;
import perftest.measure.Clock;
import perftest.platform.cpu.CpuList;
import perftest.session.listen.Listener;
import perftest.text.Text;
import perftest.text.Units;

/** The options common to a client and a server. Set the fields before use. */
public abstract class EndOptions {
    public static final int DEFAULT_PORT = 13337;

    public int port = DEFAULT_PORT;
    /** The local address to listen on or to connect from; empty for any. */
    public String bind = "";

    public boolean ipv6;
    /** The timeout in nanoseconds for a silent peer, and for pending work that transfers no data. */
    public long timeoutNs = 10 * Units.SECOND_NS;
    /** The clock of a session's heartbeats and timeouts, never of measurements. It is not sent to a child process. */
    public transient Clock timeoutClock = Clock.SYSTEM;
    /** The CPUs for this end's worker threads. */
    public CpuList cpus = CpuList.ANY;
    /** The directory for shared-memory files and Unix-domain sockets. */
    public String shmDir = "/dev/shm";
    /** The authentication token; empty for none. */
    public String token = "";

    Listener listen(InetSocketAddress address, Consumer<SocketChannel> onControl) throws IOException {
        return Listener.open(address, !bind.isEmpty(), timeoutClock, timeoutNs, onControl);
    }

    Handshake createHandshake(String peerName) {
        return new Handshake("a server", token, peerName, timeoutClock, timeoutNs);
    }

    InetSocketAddress getListenAddress(int listenPort) {
        return bind.isEmpty()
                ? new InetSocketAddress(listenPort)
                : new InetSocketAddress(resolve(bind).get(0), listenPort);
    }

    /** Returns the addresses of a host name, or of a literal with or without brackets. */
    List<InetAddress> resolve(String host) {
        try {
            List<InetAddress> addresses = new ArrayList<>(List.of(InetAddress.getAllByName(host)));
            addresses.removeIf(address -> ipv6 && address instanceof Inet4Address);
            if (addresses.isEmpty()) {
                throw new PeerLostException(Text.quote(host) + " has no IPv6 address, which -6 requires");
            }
            return addresses;
        } catch (UnknownHostException e) {
            throw new PeerLostException("cannot resolve the name " + Text.quote(host));
        }
    }
}
