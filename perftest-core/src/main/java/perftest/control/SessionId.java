package perftest.control;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * A random session id with three independent parts, so that the file name suffix and the datagram prefix reveal nothing
 * of the secret that authenticates connections.
 */
public final class SessionId {
    static final int SECRET_BYTES = 16;

    private static final int BYTES = SECRET_BYTES + 2 * Long.BYTES;

    private final byte[] bytes;

    private SessionId(byte[] bytes) {
        this.bytes = bytes;
    }

    public static SessionId generate() {
        return parse(AuthToken.generateRandomHex(BYTES));
    }

    public static SessionId parse(String hex) {
        if (hex.length() != 2 * BYTES) {
            throw new IllegalArgumentException(
                    "invalid session id: length=" + hex.length() + ", expected=" + 2 * BYTES);
        }
        return new SessionId(HexFormat.of().parseHex(hex));
    }

    byte[] getSecret() {
        return Arrays.copyOf(bytes, SECRET_BYTES);
    }

    public long getDatagramPrefix(int test, int flow) {
        return ByteBuffer.wrap(bytes).getLong(SECRET_BYTES) + test + ((long) flow << Integer.SIZE);
    }

    public String getFileName(int test, int flow) {
        return "perftest-" + HexFormat.of().formatHex(bytes, BYTES - Long.BYTES, BYTES) + "-" + test + "-" + flow;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
