package perftest.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import perftest.spec.Failure;

/**
 * Proves knowledge of the token without sending it: the proof is a hash of the token and a random nonce. SHA-3 is a
 * safe prefix MAC, and unlike an HMAC it does not load the JDK's other providers, which takes 45 ms.
 */
public final class AuthToken {
    private static final String ALGORITHM = "SHA3-256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private AuthToken() {}

    public static String generateRandomHex(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    public static String computeProof(String token, String challenge) {
        try {
            byte[] message = (token + "\0perftest client " + challenge).getBytes(UTF_8);
            return HexFormat.of().formatHex(MessageDigest.getInstance(ALGORITHM).digest(message));
        } catch (GeneralSecurityException e) {
            throw new Failure("this JVM does not support " + ALGORITHM, e);
        }
    }

    public static boolean isValidProof(String token, String challenge, String claimed) {
        return MessageDigest.isEqual(computeProof(token, challenge).getBytes(UTF_8), claimed.getBytes(UTF_8));
    }
}
