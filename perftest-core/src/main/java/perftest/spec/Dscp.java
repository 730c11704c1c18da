package perftest.spec;

import java.util.Locale;
import perftest.text.Units;

/** The values of {@code --dscp}: a number, or a name from RFC 2474, 2597 or 3246. */
final class Dscp {
    private static final int EXPEDITED_FORWARDING = 46;

    private Dscp() {}

    static int parse(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        if (name.matches("cs[0-7]|af[1-4][1-3]")) {
            return 8 * (name.charAt(2) - '0') + (name.length() > 3 ? 2 * (name.charAt(3) - '0') : 0);
        }
        return name.equals("ef") ? EXPEDITED_FORWARDING : Units.parseCount(text, 0, 63);
    }
}
