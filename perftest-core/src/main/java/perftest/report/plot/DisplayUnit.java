package perftest.report.plot;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import perftest.report.plot.Axis.Unit;
import perftest.report.table.BandwidthUnit;
import perftest.spec.Column;
import perftest.text.Decimals;

/**
 * The unit in which an axis shows the model's values.
 *
 * @param factor converts a model value to this unit
 */
record DisplayUnit(Unit unit, String symbol, double factor) {
    /** From this value on, microseconds and milliseconds give way to the next unit. */
    private static final double MAX_TIME_VALUE = 10_000;

    private static final int TICK_DIGITS = 9;
    private static final int VALUE_DIGITS = 3;
    private static final int ERROR_DIGITS = 2;

    /** Returns the unit for values up to {@code maxValue}. */
    static DisplayUnit select(Unit unit, double maxValue, BandwidthUnit bandwidthUnit) {
        return switch (unit) {
            case MICROSECONDS -> selectTimeUnit(maxValue);
            case MIB_S ->
                new DisplayUnit(unit, bandwidthUnit.getSymbol(Column.BANDWIDTH_MIB_S), bandwidthUnit.convert(1));
            case BYTES -> new DisplayUnit(unit, "bytes", 1);
            case SECONDS -> new DisplayUnit(unit, "s", 1);
            case MSG_S -> new DisplayUnit(unit, "msg/s", 1);
            case BIT_S -> new DisplayUnit(unit, "bit/s", 1);
            case PERCENT -> new DisplayUnit(unit, "%", 1);
            case NONE, NINES -> new DisplayUnit(unit, "", 1);
        };
    }

    private static DisplayUnit selectTimeUnit(double maxMicros) {
        if (maxMicros < MAX_TIME_VALUE) {
            return new DisplayUnit(Unit.MICROSECONDS, "µs", 1);
        }
        return maxMicros / 1e3 < MAX_TIME_VALUE
                ? new DisplayUnit(Unit.MICROSECONDS, "ms", 1e-3)
                : new DisplayUnit(Unit.MICROSECONDS, "s", 1e-6);
    }

    String formatTitle(String axisName) {
        return symbol.isEmpty() ? axisName : axisName + " (" + symbol + ")";
    }

    /** Formats {@code displayValue}, which is in this unit, without loss. */
    String formatTick(double displayValue) {
        return format(displayValue, TICK_DIGITS);
    }

    /** Formats {@code modelValue} in this unit, to three significant digits. */
    String formatValue(double modelValue) {
        return format(modelValue * factor, VALUE_DIGITS);
    }

    /** Formats the value of {@code point} with its error and its mark. */
    String formatMeasurement(Point point) {
        String error = point.error() > 0 ? " ± " + format(point.error() * factor, ERROR_DIGITS) : "";
        return formatValue(point.y()) + error + point.mark().symbol;
    }

    /** Formats a heat map's {@code cell} with its mark. */
    String formatCell(Point cell) {
        return (Double.isNaN(cell.y()) ? "" : formatValue(cell.y())) + cell.mark().symbol;
    }

    private String format(double value, int digits) {
        double rounded =
                BigDecimal.valueOf(value).round(new MathContext(digits)).doubleValue();
        return switch (unit) {
            case BYTES -> formatBytes(Math.round(value));
            case MSG_S, BIT_S -> formatWithPrefix(rounded, digits);
            case NINES -> Decimals.formatSignificant(100 - 100 / Math.pow(10, value), TICK_DIGITS) + "%";
            default ->
                Math.abs(rounded) >= 10_000 && rounded == Math.rint(rounded)
                        ? String.format(Locale.ROOT, "%,.0f", rounded)
                        : Decimals.formatPlain(rounded);
        };
    }

    /** Uses the suffixes of {@code --size}, where the size is a whole multiple. */
    private static String formatBytes(long bytes) {
        int power = bytes == 0 ? 0 : Math.min(3, Long.numberOfTrailingZeros(bytes) / 10);
        return (bytes >> (10 * power)) + (power == 0 ? "" : "KMG".substring(power - 1, power));
    }

    private static String formatWithPrefix(double value, int digits) {
        int power = value < 1000 ? 0 : (int) Math.min(4, Math.log10(value) / 3);
        return Decimals.formatSignificant(value / Math.pow(1000, power), digits)
                + (power == 0 ? "" : "kMGT".substring(power - 1, power));
    }
}
