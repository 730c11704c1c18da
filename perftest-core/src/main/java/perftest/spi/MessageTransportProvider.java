package perftest.spi;

import java.util.Set;

/** A plug-in transport, which delivers whole messages reliably and in order. */
public interface MessageTransportProvider extends TransportProvider {
    /** The bytes that perftest puts before each payload. */
    int HEADER_BYTES = 8;

    /** The lowest usable {@link #maxMessageBytes}: perftest's own control messages take up to this size. */
    int CONTROL_MESSAGE_BYTES = 1024;

    /** The largest message that it carries, including {@link #HEADER_BYTES}. A test with a larger one is skipped. */
    default int maxMessageBytes() {
        return 16 << 20;
    }

    /** The keys of {@code --transport-option} that it reads. A test with another key is skipped. */
    default Set<String> optionNames() {
        return Set.of();
    }

    /**
     * Opens one end of one link. The client and the server call this at the same time, once for each of a test's threads,
     * on the thread that then makes every call to the result. It may block for up to {@link TransportContext#timeout}, and
     * is interrupted if the peer fails.
     */
    MessageTransceiver open(TransportContext context) throws Exception;
}
