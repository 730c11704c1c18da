package perftest.cluster;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.platform.LocalAddress;
import perftest.platform.MachineInfo;
import perftest.spec.Side;

/** The coordinator's view of one host. Only the coordinator's thread changes it, once the launcher has attached it. */
final class HostState {
    private static final int MAX_CONSECUTIVE_FAILURES = 3;

    final int rank;

    /** Unique in the run, once every host has started or is lost. */
    String name;

    volatile String address = "";
    volatile @Nullable Connection connection;
    ClusterMessage.@Nullable Ready ready;

    /** Why the host was lost; null while it is alive. */
    @Nullable
    String lossReason;

    private final int[] failureCounts = new int[Side.values().length];
    private final boolean[] hasConnected = new boolean[Side.values().length];

    /** Neither function blocks. */
    record Connection(Consumer<ClusterMessage> sender, Runnable abort) {}

    HostState(int rank, String name) {
        this.rank = rank;
        this.name = name;
    }

    void send(ClusterMessage message) {
        Connection current = connection;
        if (current != null && lossReason == null) {
            current.sender.accept(message);
        }
    }

    void disconnect() {
        Connection current = connection;
        if (current != null) {
            current.abort.run();
        }
    }

    /**
     * Returns the address at which {@code client} reaches this host. A loopback address is valid only on this host, so
     * other hosts get the source address of its route to them, or else its host name.
     */
    String getAddressFor(HostState client, boolean ipv6Only) {
        if (ready == null || !isLoopback() || client.isLoopback()) {
            return address;
        }
        // A forwarded ssh port on localhost leads to another machine, whose routes are not known here.
        Optional<String> source =
                ready.bootId().equals(MachineInfo.getBootId()) ? findSourceAddress(client, ipv6Only) : Optional.empty();
        return source.orElse(ready.machine().getOrDefault("host", address));
    }

    private static Optional<String> findSourceAddress(HostState peer, boolean ipv6Only) {
        try {
            List<LocalAddress> localAddresses = LocalAddress.listAll();
            return Stream.of(InetAddress.getAllByName(peer.address))
                    .filter(target -> !ipv6Only || target instanceof Inet6Address)
                    .flatMap(target -> LocalAddress.findSourceAddress(target, localAddresses).stream())
                    .map(LocalAddress::address)
                    // The JDK appends the local interface to every IPv6 address, and the peer has other interfaces.
                    .map(source -> source.getHostAddress().replaceFirst("%.*", ""))
                    .findFirst();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    private boolean isLoopback() {
        return address.matches("(ip6-)?localhost[46]?(\\.localdomain[46]?)?|127(\\.\\d+){3}|[0:]+:1");
    }

    /** Counts a failure against a host only if its peer has connected successfully before. */
    static void recordConnection(HostState client, HostState server, boolean succeeded) {
        client.recordOutcome(Side.CLIENT, succeeded, server);
        server.recordOutcome(Side.SERVER, succeeded, client);
    }

    private void recordOutcome(Side side, boolean succeeded, HostState peer) {
        hasConnected[side.ordinal()] |= succeeded;
        failureCounts[side.ordinal()] = succeeded
                ? 0
                : failureCounts[side.ordinal()] + (peer.hasConnected[side.peer().ordinal()] ? 1 : 0);
    }

    /** Returns whether the last {@code MAX_CONSECUTIVE_FAILURES} connections in the role {@code side} failed. */
    boolean isUnreachable(Side side) {
        return failureCounts[side.ordinal()] >= MAX_CONSECUTIVE_FAILURES;
    }

    Optional<String> describeLoss() {
        return Optional.ofNullable(lossReason).map(cause -> name + " " + cause);
    }
}
