package perftest.session;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import perftest.platform.LocalAddress;
import perftest.spec.Side;
import perftest.transport.DataPath;

/** Finds the network interfaces that carry a flow's data on one end. */
final class DataInterfaces {
    private DataInterfaces() {}

    /**
     * Returns the interfaces of {@code paths}, separated by commas, or empty if they are unknown.
     *
     * @param peer the other end's address on the control connection
     */
    static Optional<String> getNames(List<DataPath> paths, Side side, InetAddress peer) {
        return paths.stream()
                .flatMap(path -> findInterface(path, side, peer).stream())
                .reduce((left, right) -> left + "," + right);
    }

    private static Optional<String> findInterface(DataPath path, Side side, InetAddress peer) {
        if (!path.device().isEmpty()) {
            return Optional.of(path.device());
        }
        InetAddress server = path.server().getAddress();
        List<LocalAddress> all = server.isLoopbackAddress() ? List.of() : LocalAddress.listAll();
        // Data between two addresses of one host takes the loopback interface, whichever interface holds them.
        boolean hasRemoteClient =
                side == Side.SERVER && LocalAddress.find(peer, all).isEmpty();
        return (hasRemoteClient ? LocalAddress.find(server, all) : LocalAddress.findSourceAddress(server, all))
                .map(LocalAddress::device);
    }
}
