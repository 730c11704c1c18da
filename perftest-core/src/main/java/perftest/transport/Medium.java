package perftest.transport;

import perftest.spi.MessageTransceiver;

/** The I/O resources of an open endpoint. Each variant has its own {@link Link} implementation. */
public sealed interface Medium {
    /** Releases the resources if no link has taken ownership. */
    default void close() {}

    /** @param unstaged whether bodies are long enough to be read directly into the user's buffer */
    record ByteStream(Wire wire, boolean unstaged) implements Medium {
        @Override
        public void close() {
            wire.close();
        }
    }

    /** @param link carries the test's control messages */
    record Multiplexed(ByteStream link, Connections connections) implements Medium {}

    /** @param link carries the test's control messages */
    record PerRequest(ByteStream link, ConnectionFactory source) implements Medium {}

    /** @param prefix the prefix of each datagram of the flow */
    record Datagrams(Wire wire, long prefix, DatagramPath path) implements Medium {
        @Override
        public void close() {
            wire.close();
        }
    }

    /** @param thread the current thread, which must be told of each call to {@code transceiver} */
    record Messages(MessageTransceiver transceiver, PluginThread thread, int maxMessageBytes) implements Medium {}

    /** @param backsOff whether the sender never waits for this reader, which may then back off between polls */
    record Rings(RingLayout out, RingLayout in, boolean backsOff) implements Medium {}
}
