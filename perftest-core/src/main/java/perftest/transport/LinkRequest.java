package perftest.transport;

import perftest.spec.Side;
import perftest.spec.SocketOptions;

/** The sizes and hints that describe a flow to a transport. Both ends get equal requests. */
public record LinkRequest(
        int links, Extra extra, Payload fromClient, Payload fromServer, Hints hints, SocketOptions socket) {
    /**
     * The messages of one direction.
     *
     * @param isSent false if this direction carries only control messages; the sizes are then the other direction's
     * @param messageBytes the length of the largest message
     * @param bufferBytes the size of all slots of the send buffer
     * @param segmentBytes the mean length of the segments that a message is gathered from
     * @param zeroCopyCapable whether the send buffer is off-heap and can be sent without a copy
     * @param framed whether each message is then flushed separately, as one segment with {@link Link#HEADROOM} before it
     * @param copiedOut whether the receiver needs the payload in its own off-heap buffer
     */
    public record Payload(
            boolean isSent,
            long messageBytes,
            long bufferBytes,
            int segmentCount,
            long segmentBytes,
            boolean zeroCopyCapable,
            boolean framed,
            boolean copiedOut) {}

    /**
     * @param streams whether the sender continues without waiting for each message's reply
     * @param answered whether it nevertheless waits for some replies
     * @param generates whether it generates each payload, and can do so in the transport's buffer
     * @param rewrites whether its buffer changes between messages, for {@code --fresh} or verification
     * @param sleeps whether it blocks while it waits
     * @param messagesPerSecond the maximum rate per link; infinite if unpaced
     */
    public record Hints(
            boolean streams,
            boolean answered,
            boolean generates,
            boolean rewrites,
            boolean sleeps,
            Copying copying,
            Access access,
            double messagesPerSecond) {}

    /**
     * Additional connections, which carry the payload instead of the links.
     *
     * @param count the total over all links; 0 for none
     * @param perRequest whether each connection serves one request
     */
    public record Extra(int count, boolean perRequest) {}

    public enum Copying {
        AUTOMATIC,
        /** Copied, into the record's slot if it fits. */
        INLINE,
        COPY,
        ZERO_COPY
    }

    /** The one-sided access that the caller would make to the peer's buffer, if it were mapped. */
    public enum Access {
        NONE,
        WRITE,
        READ
    }

    public Payload getPayload(Side side) {
        return side == Side.CLIENT ? fromClient : fromServer;
    }

    public long maxMessageBytes() {
        return Math.max(fromClient.messageBytes, fromServer.messageBytes);
    }
}
