package perftest.spec;

import java.util.List;
import java.util.Locale;
import perftest.text.Names;
import perftest.text.Text;
import perftest.text.Units;

/** Parses the values of test options that have no type of their own. */
final class OptionValues {
    private OptionValues() {}

    static boolean parseBinaryChoice(String text, String kind, String falseName, String trueName) {
        if (!text.equalsIgnoreCase(falseName) && !text.equalsIgnoreCase(trueName)) {
            throw Names.newUnknownNameError(kind, text, List.of(falseName, trueName));
        }
        return text.equalsIgnoreCase(trueName);
    }

    static long parseSize(String text, long minBytes, long max) {
        long size = Units.parseSize(text);
        if (size < minBytes || size > max) {
            throw new InputException(Text.quote(text) + " is not between " + minBytes + " and " + max + " bytes");
        }
        return size;
    }

    static double parsePercent(String text) {
        return parsePercent(text, 100);
    }

    static double parsePercent(String text, int max) {
        double percent = Units.parsePercent(text);
        if (percent > max) {
            throw new InputException(Text.quote(text) + " is not between 0 and " + max);
        }
        return percent;
    }

    static double parseRate(String text) {
        double rate = Units.parseDecimal(text);
        if (rate < 0.001 || rate > 1e9) {
            throw new InputException(Text.quote(text) + " is not between 0.001 and 1e9 per second");
        }
        return rate;
    }

    static String parseCongestion(String text) {
        if (!text.matches("[\\w-]{1,15}")) {
            throw new InputException(
                    Text.quote(text) + " is not the name of a congestion control algorithm, such as cubic");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    static boolean parseFlag(String text) {
        return parseBinaryChoice(text, "setting", "off", "on");
    }

    static String parseText(String text) {
        if (text.isBlank()) {
            throw new InputException("the value is empty");
        }
        return text;
    }
}
