package perftest.plan;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import perftest.option.Option;
import perftest.spec.InputException;
import perftest.text.Bitrates;
import perftest.text.Text;
import perftest.text.Units;

/** Expands one item of a sweep: {@code 8..1M}, {@code 8..1M*4} or {@code 1K..8K+1K}. */
final class SweepRange {
    /** The sign of an exponent, as in {@code 1e+6}, does not start a step. */
    private static final Pattern RANGE =
            Pattern.compile("(\\.?\\d.*?)\\.\\.(.*?)(?:\\*(?<factor>.*)|(?<!\\d[eE])\\+(?<step>.*))?");

    /** Bounds the multiplications whose rounded product repeats the previous value. */
    private static final BigDecimal MIN_FACTOR = new BigDecimal("1.001");

    private static final MathContext FRACTION_PRECISION = new MathContext(9);

    private final Option.Value kind;
    private final BigDecimal first;
    private final BigDecimal last;

    private SweepRange(Option.Value kind, String firstText, String lastText) {
        this.kind = kind;
        first = parseValue(firstText);
        last = parseValue(lastText);
    }

    /** Returns the values of {@code item} in the option's syntax, or {@code item} itself if it is not a range. */
    static List<String> expandRange(Option.Value kind, String item) {
        Matcher match = RANGE.matcher(item);
        if (!match.matches()) {
            return List.of(item);
        }
        SweepRange range = new SweepRange(kind, match.group(1), match.group(2));
        BigDecimal step = match.group("step") == null ? null : range.parseValue(match.group("step"));
        if (range.first.compareTo(range.last) > 0 || (step != null && step.signum() == 0)) {
            throw new InputException("the range " + Text.quote(item) + " is not ascending");
        }
        List<BigDecimal> values;
        if (step != null) {
            values = range.listWithStep(step);
        } else if (match.group("factor") != null) {
            values = range.listWithFactor(parseFactor(match.group("factor").strip()));
        } else {
            values = kind == Option.Value.CPUS
                    ? range.listWithStep(BigDecimal.ONE)
                    : range.listWithFactor(BigDecimal.TWO);
        }
        return values.stream().map(range::formatValue).toList();
    }

    private static BigDecimal parseFactor(String text) {
        if (!text.matches("\\d{1,30}(\\.\\d{1,30})?") || new BigDecimal(text).compareTo(MIN_FACTOR) < 0) {
            throw new InputException("the factor " + Text.quote(text) + " is not a number of at least " + MIN_FACTOR
                    + ", such as 4 or 1.5");
        }
        return new BigDecimal(text);
    }

    private List<BigDecimal> listWithStep(BigDecimal step) {
        BigDecimal stepCount = last.subtract(first).divideToIntegralValue(step);
        long valueCount = PlanLevel.checkTestCount(
                stepCount.min(BigDecimal.valueOf(PlanLevel.MAX_TESTS)).longValue() + 1);
        List<BigDecimal> values = new ArrayList<>();
        for (long index = 0; index < valueCount; index++) {
            values.add(first.add(step.multiply(BigDecimal.valueOf(index))));
        }
        return values;
    }

    /** Each value is rounded from the unrounded product, so rounding errors do not accumulate. 0 is followed by 1. */
    private List<BigDecimal> listWithFactor(BigDecimal factor) {
        if (first.signum() == 0 && last.signum() > 0 && last.compareTo(BigDecimal.ONE) < 0) {
            throw new InputException("a range from 0 to less than 1 needs a step, as in 0..0.5+0.1");
        }
        List<BigDecimal> values = new ArrayList<>(List.of(first));
        BigDecimal product = first.signum() == 0 ? BigDecimal.ONE : first.multiply(factor);
        for (; round(product).compareTo(last) <= 0; product = product.multiply(factor, MathContext.DECIMAL128)) {
            if (round(product).compareTo(values.getLast()) > 0) {
                values.add(round(product));
            }
        }
        return values;
    }

    private BigDecimal round(BigDecimal value) {
        return switch (kind) {
            case PER_S, PERCENT, RANK -> value.round(FRACTION_PRECISION);
            default -> value.setScale(0, RoundingMode.HALF_UP);
        };
    }

    private BigDecimal parseValue(String paddedText) {
        String text = paddedText.strip();
        return switch (kind) {
            case TIME -> BigDecimal.valueOf(Units.parseDurationNs(text));
            case BYTES -> BigDecimal.valueOf(Units.parseSize(text));
            case RATE -> BigDecimal.valueOf(Math.round(Bitrates.parse(text)));
            case PER_S -> BigDecimal.valueOf(Units.parseDecimal(text));
            case PERCENT, RANK -> BigDecimal.valueOf(Units.parsePercent(text));
            default -> BigDecimal.valueOf(Units.parseCount(text));
        };
    }

    private String formatValue(BigDecimal value) {
        return kind == Option.Value.TIME
                ? Units.formatDuration(value.longValueExact())
                : value.stripTrailingZeros().toPlainString();
    }
}
