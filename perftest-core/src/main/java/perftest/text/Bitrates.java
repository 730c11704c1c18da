package perftest.text;

import perftest.spec.InputException;

/** Parses and formats bitrates, with decimal prefixes. */
public final class Bitrates {

    private static final double MAX = 1e13;

    private Bitrates() {}

    /** Returns the rate in bit/s. A capital B would mean bytes, and is rejected. */
    public static double parse(String text) {
        String hint = "a rate in bits per second, such as 100M, 100Mbit or 9.4G";
        double rate = Units.parseDecimal(text.replaceFirst("((?i:bits?)|bps|b)(/s(ec)?)?$", ""), text, hint);
        if (rate < 1 || rate > MAX) {
            throw new InputException(Text.quote(text) + " is not between 1 bit/s and " + format(MAX));
        }
        return rate;
    }

    /** Formats {@code rate} to three significant digits, as in {@code 941 Mbit/s}. */
    public static String format(double rate) {
        return Units.formatScaled(rate, 1000, " ", " k", " M", " G", " T") + "bit/s";
    }
}
