package perftest.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;

/**
 * The first bytes on every connection to the server's port: a greeting with the protocol version, then the session
 * secret, the test number and the link index. The last three are zero on a control connection.
 */
public final class Preamble {
    public static final int VERSION = 4;
    /** The greeting has the same format in every version, so that any two versions detect a mismatch. */
    public static final int GREETING_BYTES = 10;

    public static final int BYTES = GREETING_BYTES + SessionId.SECRET_BYTES + 2 * Integer.BYTES;

    private static final byte[] MAGIC = "perftest".getBytes(UTF_8);

    private Preamble() {}

    public static ByteBuffer encodeGreeting() {
        return encodeControl().limit(GREETING_BYTES);
    }

    public static ByteBuffer encodeControl() {
        return ByteBuffer.allocate(BYTES).put(MAGIC).putShort((short) VERSION).clear();
    }

    /** @param test 1-based */
    public static ByteBuffer encodeData(SessionId session, int test, int index) {
        return encodeControl()
                .position(GREETING_BYTES)
                .put(session.getSecret())
                .putInt(test)
                .putInt(index)
                .flip();
    }

    /** Returns whether the first {@code count} bytes can be the start of a greeting. */
    public static boolean isGreetingPrefix(byte[] bytes, int count) {
        int prefixLength = Math.min(count, MAGIC.length);
        return Arrays.equals(MAGIC, 0, prefixLength, bytes, 0, prefixLength);
    }

    public static int parseVersion(byte[] greeting) {
        return Short.toUnsignedInt(ByteBuffer.wrap(greeting).getShort(MAGIC.length));
    }

    public static boolean isControl(byte[] preamble) {
        return Arrays.equals(preamble, encodeControl().array());
    }

    /** Returns the link index of a data connection, or -1 if it does not belong to {@code session} and {@code test}. */
    public static int parseLinkIndex(byte[] preamble, SessionId session, int test) {
        int index = ByteBuffer.wrap(preamble).getInt(BYTES - Integer.BYTES);
        return MessageDigest.isEqual(preamble, encodeData(session, test, index).array()) ? index : -1;
    }
}
