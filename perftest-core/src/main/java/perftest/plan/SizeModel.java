package perftest.plan;

import org.jspecify.annotations.Nullable;
import perftest.spec.MessageShape;
import perftest.spec.Role;
import perftest.spec.Segments;
import perftest.spec.SizeMix;

/** The sizes of a flow's messages. */
public sealed interface SizeModel {
    MessageShape request();

    MessageShape reply();

    /** Returns the payload bytes per counted message, apart from those of a size mix, which are counted one by one. */
    long countedBytes();

    default @Nullable SizeMix mix() {
        return null;
    }

    /** Whether {@code --reply-size} sets the size of replies. */
    default boolean hasReplySize() {
        return this instanceof RequestReply;
    }

    /** Both directions use one shape. */
    record Symmetric(MessageShape request) implements SizeModel {
        @Override
        public MessageShape reply() {
            return request;
        }

        @Override
        public long countedBytes() {
            return request.size();
        }
    }

    /** {@code --reply-size}: a request and its reply count as one message. */
    record RequestReply(MessageShape request, MessageShape reply) implements SizeModel {
        @Override
        public long countedBytes() {
            return request.size() + reply.size();
        }
    }

    /**
     * {@code --size-mix}. The shapes are those of its largest size.
     *
     * @param hasReplySize false if each reply has the size of its request
     */
    record Mixed(SizeMix mix, MessageShape request, MessageShape reply, boolean hasReplySize) implements SizeModel {
        @Override
        public long countedBytes() {
            return hasReplySize ? reply.size() : 0;
        }
    }

    /** Whether the messages of {@code sender} have the sizes of a mix. */
    default boolean isMixed(Role sender) {
        return mix() != null && (sender == Role.INITIATOR || !hasReplySize());
    }

    /** Returns the expected payload size of the messages of {@code sender}. */
    default double getMeanSize(Role sender) {
        SizeMix mix = mix();
        return mix != null && isMixed(sender)
                ? mix.getMeanSize()
                : (double) getShape(sender).size();
    }

    /** Like {@link #getMeanSize}, including any extra header. */
    default double getMeanMessageBytes(Role sender) {
        return getMeanSize(sender) + getShape(sender).extraHeader();
    }

    /** Returns the expected payload bytes per counted message. */
    default double getMeanCountedBytes() {
        return getMeanSize(Role.INITIATOR) + (hasReplySize() ? reply().size() : 0);
    }

    /** Returns the mean message length of the direction that has the longer one, for estimates of the bytes in flight. */
    default long getTypicalMessageBytes() {
        return Math.round(Math.max(getMeanMessageBytes(Role.INITIATOR), getMeanMessageBytes(Role.RESPONDER)));
    }

    default MessageShape getSmallestRequest() {
        SizeMix mix = mix();
        return mix == null
                ? request()
                : new MessageShape(Segments.of(mix.getMinSize()), 0, request().extraHeader());
    }

    default MessageShape getShape(Role role) {
        return role == Role.INITIATOR ? request() : reply();
    }

    /** Whether any message is gathered from more than one segment. */
    default boolean hasSegments() {
        return request().segments().count() > 1
                || reply().segments().count() > 1
                || request().extraHeader() > 0;
    }

    /** Returns the larger buffer size of the two directions, without any extra header. */
    default long getMaxBufferBytes() {
        return Math.max(request().bufferBytes(), reply().bufferBytes())
                - request().extraHeader();
    }

    default long maxMessageBytes() {
        return Math.max(request().messageBytes(), reply().messageBytes());
    }
}
