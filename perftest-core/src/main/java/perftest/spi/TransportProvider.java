package perftest.spi;

import java.util.Set;

/**
 * A value of {@code -x}. A provider has a public constructor without parameters, and is listed in
 * {@code META-INF/services/perftest.spi.TransportProvider}. The constructor and these methods run whenever providers are
 * listed, so they must not load native code or start threads.
 */
public interface TransportProvider {
    /** A property of a transport, from which the planner selects defaults and skips tests. */
    enum Capability {
        /** It can cross a network, so a test allows for round-trip times, slow start and queues. */
        NETWORK,
        /** Messages can be lost, duplicated or reordered. Built-in transports only. */
        LOSSY,
        /** perftest owns its sockets, applies the socket options and reads their counters. Built-in transports only. */
        SOCKET
    }

    /** The name in {@code -x} and in results: lower-case letters, digits, {@code -} and {@code _}. */
    String name();

    /** Other names that {@code -x} accepts. */
    default Set<String> aliases() {
        return Set.of();
    }

    /** The default describes a reliable transport within one host. */
    default Set<Capability> capabilities() {
        return Set.of();
    }
}
