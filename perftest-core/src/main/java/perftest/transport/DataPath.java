package perftest.transport;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * The network path of a test's TCP or UDP data, as seen by one end.
 *
 * @param server the destination address
 * @param source the client's source address; null lets the kernel choose
 * @param device the interface that this end's sockets are bound to; empty for none
 * @param routed whether the routing table also selects that interface, so that a failure to bind to it is harmless
 * @param failureHint the likely cause if no connection is established on this path; empty if there is none
 */
public record DataPath(
        InetSocketAddress server, @Nullable InetAddress source, String device, boolean routed, String failureHint) {
    /** Returns the path that the routing table selects. */
    public static DataPath to(InetSocketAddress server) {
        return new DataPath(server, null, "", true, "");
    }
}
