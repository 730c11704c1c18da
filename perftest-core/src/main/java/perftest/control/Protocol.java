package perftest.control;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import perftest.spec.Failure;

/**
 * A set of messages and their framing: a 32-bit length, a byte that is 1 for a {@link ControlMessage}, and the record.
 *
 * @param type a sealed interface of records, which validate their components in their constructors
 * @param textFilter is applied to every received string
 */
public record Protocol<M>(Class<M> type, int maxMessageBytes, UnaryOperator<String> textFilter) {
    /** Validates a component in the constructor of a message. */
    public static void requireRange(String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + "=" + value + " is outside " + min + ".." + max);
        }
    }

    /** @param message an {@code M} or a {@link ControlMessage} */
    public byte[] encode(Object message) {
        boolean isControl = message instanceof ControlMessage;
        byte[] body = RecordCodec.encode(isControl ? ControlMessage.class : type, message);
        int length = 1 + body.length;
        if (length > maxMessageBytes) {
            throw new Failure("the " + message.getClass().getSimpleName() + " message is too long to send: length="
                    + length + ", max=" + maxMessageBytes);
        }
        return ByteBuffer.allocate(Integer.BYTES + length)
                .putInt(length)
                .put((byte) (isControl ? 1 : 0))
                .put(body)
                .array();
    }

    /**
     * Returns an {@code M} or a {@link ControlMessage}, and reads no byte past it.
     *
     * @throws ProtocolException if the message is invalid
     */
    public Object read(InputStream in) throws IOException {
        int length = new DataInputStream(in).readInt();
        if (length < 1 || length > maxMessageBytes) {
            throw new ProtocolException("invalid message: length=" + length + ", max=" + maxMessageBytes);
        }
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException("expected " + length + " bytes, got " + bytes.length);
        }
        ByteArrayInputStream body = new ByteArrayInputStream(bytes);
        Object message;
        try {
            Class<?> messageType = body.read() == 1 ? ControlMessage.class : type;
            message = RecordCodec.decode(messageType, body, textFilter);
        } catch (PeerLostException e) {
            throw new ProtocolException(Failure.describe(e));
        }
        if (body.available() > 0) {
            throw new ProtocolException("invalid message: " + body.available() + " trailing bytes");
        }
        return message;
    }
}
