package perftest.text;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import perftest.spec.InputException;

/** Parses and formats sizes, counts and durations. A parser rejects input that it cannot consume entirely. */
public final class Units {
    /** Means "no limit" in counts and times. It is small enough that additions do not overflow. */
    public static final long UNLIMITED = Long.MAX_VALUE / 4;

    public static final long KIB = 1024;
    public static final long MIB = KIB * KIB;
    public static final long GIB = KIB * MIB;
    public static final long MILLISECOND_NS = 1_000_000;
    public static final long SECOND_NS = 1000 * MILLISECOND_NS;

    private static final long MAX_NS = 100_000 * 3600 * SECOND_NS;
    private static final Pattern NUMBER =
            Pattern.compile("((?:\\d{1,30}(?:\\.\\d{1,30})?|\\.\\d{1,30})(?:e[+-]?\\d{1,2})?) ?([a-z%]*)");

    private Units() {}

    public static long parseSize(String text) {
        String expectedSyntax = "a size in whole bytes, such as 8, 64K or 1MiB";
        return requireInteger(text, expectedSyntax, parseScaled(text, expectedSyntax, unit -> switch (unit) {
            case "", "b" -> 1;
            case "k", "kb", "kib" -> KIB;
            case "m", "mb", "mib" -> MIB;
            case "g", "gb", "gib" -> GIB;
            default -> 0;
        }));
    }

    public static long parseCount(String text) {
        String expectedSyntax = "a whole count, such as 1000, 10k or 1e6";
        return requireInteger(text, expectedSyntax, parseScaled(text, expectedSyntax, Units::getDecimalMultiplier));
    }

    public static int parseCount(String text, int min, int max) {
        long count = parseCount(text);
        if (count < min || count > max) {
            throw new InputException(Text.quote(text) + " is not between " + min + " and " + max);
        }
        return (int) count;
    }

    /** Parses a decimal number with an optional multiplier: k, m or g. */
    public static double parseDecimal(String text) {
        return parseScaled(text, "a number, such as 0.5, 100 or 10k", Units::getDecimalMultiplier)
                .doubleValue();
    }

    /** Parses {@code number}, the numeric part of {@code text}. An error quotes all of {@code text}. */
    static double parseDecimal(String number, String text, String expectedSyntax) {
        try {
            return parseDecimal(number);
        } catch (InputException e) {
            throw new InputException(Text.quote(text) + " is not " + expectedSyntax);
        }
    }

    public static double parsePercent(String text) {
        return parseScaled(
                        text, "a percentage, such as 99.9 or 10%", unit -> unit.isEmpty() || unit.equals("%") ? 1 : 0)
                .doubleValue();
    }

    public static long parseDurationNs(String text) {
        BigDecimal nanos = parseScaled(text, "a duration, such as 500ms, 10s, 5m or 1h", unit -> switch (unit) {
            case "ms" -> MILLISECOND_NS;
            case "", "s" -> SECOND_NS;
            case "m" -> 60 * SECOND_NS;
            case "h" -> 3600 * SECOND_NS;
            default -> 0;
        });
        if (nanos.compareTo(BigDecimal.ONE) < 0 || nanos.compareTo(BigDecimal.valueOf(MAX_NS)) > 0) {
            throw new InputException(Text.quote(text) + " is not a duration above 0 and up to 100000h");
        }
        return nanos.longValue();
    }

    /** Formats {@code nanos} in the syntax of {@link #parseDurationNs}. */
    public static String formatDuration(long nanos) {
        return nanos % SECOND_NS == 0
                ? nanos / SECOND_NS + "s"
                : BigDecimal.valueOf(nanos, 6).stripTrailingZeros().toPlainString() + "ms";
    }

    /** Formats {@code micros} to three significant digits, as in {@code 40.3 ms}. */
    public static String formatMicros(double micros) {
        return formatScaled(micros, 1000, " us", " ms", " s");
    }

    /** Formats {@code bytes} to three significant digits, as in {@code 1.5 MiB}. */
    public static String formatSize(double bytes) {
        return formatScaled(bytes, 1024, " B", " KiB", " MiB", " GiB");
    }

    /** Formats {@code rate} to three significant digits, as in {@code 500k msg/s}. */
    public static String formatMessageRate(double rate) {
        return formatScaled(rate, 1000, " msg/s", "k msg/s", "M msg/s", "G msg/s", "T msg/s");
    }

    /** Uses the first of {@code suffixes}, each {@code base} times the previous one, that keeps the number below 1000. */
    static String formatScaled(double value, int base, String... suffixes) {
        // 999.5 would round to 1000; with base 1024 that is still more precise than the next unit.
        double limit = base == 1000 ? 999.5 : 1000;
        int power = 0;
        while (power < suffixes.length - 1 && value >= limit * Math.pow(base, power)) {
            power++;
        }
        return Decimals.formatSignificant(value / Math.pow(base, power), 3) + suffixes[power];
    }

    /** Converts {@code nanos} to a socket timeout of at least 1 ms, since 0 disables the timeout. */
    public static int toTimeoutMs(long nanos) {
        return (int) Math.max(1, Math.min(Integer.MAX_VALUE, Math.ceilDiv(nanos, MILLISECOND_NS)));
    }

    private static long getDecimalMultiplier(String unit) {
        return switch (unit) {
            case "" -> 1;
            case "k" -> 1000;
            case "m" -> 1_000_000;
            case "g" -> 1_000_000_000;
            default -> 0;
        };
    }

    private static BigDecimal parseScaled(String text, String expectedSyntax, ToLongFunction<String> multiplierOf) {
        Matcher number = NUMBER.matcher(text.toLowerCase(Locale.ROOT));
        long multiplier = number.matches() ? multiplierOf.applyAsLong(number.group(2)) : 0;
        if (multiplier == 0) {
            throw new InputException(Text.quote(text) + " is not " + expectedSyntax);
        }
        return new BigDecimal(number.group(1)).multiply(BigDecimal.valueOf(multiplier));
    }

    private static long requireInteger(String text, String expectedSyntax, BigDecimal value) {
        try {
            return value.longValueExact();
        } catch (ArithmeticException e) {
            boolean overflows = value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0;
            throw new InputException(Text.quote(text) + (overflows ? " is too large" : " is not " + expectedSyntax));
        }
    }
}
