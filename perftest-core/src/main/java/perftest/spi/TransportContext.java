package perftest.spi;

import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;

/** What {@link MessageTransportProvider#open} is told about one end of one link. */
public interface TransportContext {
    /** The longest string that {@link #exchange} takes. */
    int MAX_EXCHANGE_LENGTH = 200;

    /** Whether this end is in the server's process. Either end may be the one that sends. */
    boolean isServer();

    /** The link's index among all links of its test, from 0. It is equal on both ends. */
    int linkIndex();

    /** This end's address on the control connection. */
    InetAddress localAddress();

    /** The peer's address on the control connection. */
    InetAddress peerAddress();

    /** No message of this test is larger, in either direction. */
    int maxMessageBytes();

    /** The values of {@code --transport-option}. The server gets them from its client, so it must validate them. */
    Map<String, String> options();

    /** The value of {@code --timeout}. A call into the plug-in that takes longer fails the test. */
    Duration timeout();

    /**
     * Sends a string, such as a port number, over the control connection, and waits for the string that the peer passes to
     * its corresponding call. Both ends must call this equally often, and only during {@code open}.
     */
    String exchange(String value) throws InterruptedException;
}
