package perftest.report.plot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import perftest.report.plot.Axis.Scale;
import perftest.report.plot.Axis.Unit;
import perftest.report.table.BandwidthUnit;

/** Maps an axis's values to positions from 0 to 1, and chooses its ticks, for the SVG and the terminal alike. */
final class AxisScale {
    /** The ratio of the largest value to the smallest from which an axis is logarithmic. */
    private static final double MIN_LOG_RATIO = 20;

    /** With more measured values than this, round numbers are better ticks. */
    private static final int MAX_MEASURED_TICKS = 40;

    /** The share of the range that is left free beyond the first and the last measured value. */
    private static final double MARGIN = 0.04;

    private static final int LINEAR_STEP_COUNT = 5;

    /** @param label empty for a minor tick */
    record Tick(double position, String label) {}

    private final Axis axis;
    private final DisplayUnit unit;
    private final boolean isLog;

    /** On a logarithmic axis, the value at whose position 0 is drawn. */
    private final double zeroSubstitute;

    /** In the display unit, in ascending order. */
    private final double[] tickValues;

    private final double start;
    private final double end;

    /**
     * @param values everything that must lie on the axis
     * @param sweptValues the values that were swept; may be empty
     */
    private AxisScale(Axis axis, double[] values, double[] sweptValues, BandwidthUnit bandwidthUnit) {
        this.axis = axis;
        double modelMax = Arrays.stream(values).max().orElse(1);
        unit = DisplayUnit.select(axis.unit(), modelMax, bandwidthUnit);
        double max = modelMax * unit.factor();
        double min = Arrays.stream(values).min().orElse(0) * unit.factor();
        double minPositive =
                Arrays.stream(values).filter(value -> value > 0).min().orElse(1) * unit.factor();
        double[] swept = Arrays.stream(sweptValues)
                .distinct()
                .sorted()
                .map(value -> value * unit.factor())
                .toArray();
        zeroSubstitute = minPositive / 2;
        isLog = switch (axis.scale()) {
            case SWEPT -> swept.length > 2 ? isGeometric(swept) : max >= MIN_LOG_RATIO * minPositive;
            case LOG, FITTED -> min > 0 && max >= MIN_LOG_RATIO * min;
            case LINEAR, INTEGER -> false;
        };
        double[] roundValues = isLog ? listLogValues(minPositive, max) : listLinearValues(min, max);
        if (swept.length > 0) {
            double margin = max > min ? MARGIN * (transform(max) - transform(min)) : 1;
            start = transform(min) - margin;
            end = transform(max) + margin;
        } else {
            start = transform(roundValues[0]);
            // A test ends just after a round time, which would leave a whole step empty.
            boolean endsAtData = axis.unit() == Unit.SECONDS && max > 0;
            end = transform(endsAtData ? max * (1 + MARGIN) : roundValues[roundValues.length - 1]);
        }
        boolean ticksAreMeasured = swept.length <= MAX_MEASURED_TICKS && swept.length >= (max > min ? 2 : 1);
        tickValues = ticksAreMeasured ? swept : roundValues;
    }

    static AxisScale createForX(Chart chart, BandwidthUnit bandwidthUnit) {
        // A test that missed its rate is drawn at the rate that it reached, which is no tick.
        double[] swept = chart.streamPoints()
                .filter(point -> chart.x().scale() == Scale.SWEPT && point.mark() != Point.Mark.MISSED)
                .mapToDouble(Point::x)
                .toArray();
        return new AxisScale(
                chart.x(), chart.streamPoints().mapToDouble(Point::x).toArray(), swept, bandwidthUnit);
    }

    /** The scale includes the bounds, and each error bar down to half of its value. */
    static AxisScale createForY(Chart chart, BandwidthUnit bandwidthUnit) {
        double[] values = DoubleStream.concat(
                        chart.streamPoints()
                                .flatMapToDouble(point -> DoubleStream.of(
                                        point.y(), Math.max(point.getLow(), point.y() / 2), point.getHigh())),
                        chart.bounds().stream()
                                .flatMapToDouble(
                                        bound -> DoubleStream.of(bound.y() * (1 - MARGIN), bound.y() * (1 + MARGIN))))
                .filter(Double::isFinite)
                .toArray();
        return new AxisScale(chart.y(), values, new double[0], bandwidthUnit);
    }

    /** Returns whether the positive {@code values} are spaced more evenly on a logarithmic axis than on a linear one. */
    private static boolean isGeometric(double[] values) {
        double[] logarithms =
                Arrays.stream(values).filter(value -> value > 0).map(Math::log).toArray();
        return getLargestGapShare(logarithms) * logarithms.length < getLargestGapShare(values) * values.length;
    }

    private static double getLargestGapShare(double[] sorted) {
        return IntStream.range(1, sorted.length)
                        .mapToDouble(index -> sorted[index] - sorted[index - 1])
                        .max()
                        .orElse(0)
                / (sorted[sorted.length - 1] - sorted[0]);
    }

    /** Returns round values that enclose {@code min} and {@code max}: 1, 2 and 5 times each power of ten, or powers of two. */
    private double[] listLogValues(double min, double max) {
        boolean isBinary = axis.unit() == Unit.BYTES;
        double base = isBinary ? 2 : 10;
        double[] mantissas = isBinary ? new double[] {1} : new double[] {1, 2, 5};
        double[] candidates = IntStream.rangeClosed(
                        (int) Math.floor(Math.log(min) / Math.log(base)) - 1,
                        (int) (Math.log(max) / Math.log(base)) + 1)
                .boxed()
                .flatMapToDouble(power -> Arrays.stream(mantissas).map(mantissa -> mantissa * Math.pow(base, power)))
                .toArray();
        int first =
                (int) Arrays.stream(candidates).filter(value -> value <= min).count() - 1;
        int last = (int) Arrays.stream(candidates).filter(value -> value < max).count();
        return Arrays.copyOfRange(candidates, first, Math.max(first + 1, last) + 1);
    }

    /** Returns multiples of a round step that enclose {@code min} and {@code max}, and 0 unless the axis is fitted. */
    private double[] listLinearValues(double min, double max) {
        boolean isFitted = axis.scale() != Scale.LINEAR && axis.scale() != Scale.LOG && max > min;
        double low = isFitted ? min : Math.min(0, min);
        double rawStep = (max > low ? max - low : 1) / LINEAR_STEP_COUNT;
        double magnitude = Math.pow(10, Math.floor(Math.log10(rawStep)));
        double roundStep = DoubleStream.of(1, 2, 5)
                .map(mantissa -> mantissa * magnitude)
                .filter(candidate -> candidate * 1.3 >= rawStep)
                .findFirst()
                .orElse(10 * magnitude);
        double step = axis.scale() == Scale.INTEGER ? 1 : axis.unit() == Unit.NONE ? Math.max(1, roundStep) : roundStep;
        double firstMultiple = Math.floor(low / step);
        int stepCount = (int) Math.max(1, Math.ceil(max / step) - firstMultiple);
        return IntStream.rangeClosed(0, stepCount)
                .mapToDouble(index -> (firstMultiple + index) * step)
                .toArray();
    }

    private double transform(double displayValue) {
        return isLog ? Math.log(displayValue > 0 ? displayValue : zeroSubstitute / 2) : displayValue;
    }

    /** Returns the position of {@code modelValue}, limited to the axis. */
    double getPosition(double modelValue) {
        return Math.clamp(getDisplayPosition(modelValue * unit.factor()), 0, 1);
    }

    private double getDisplayPosition(double displayValue) {
        return (transform(displayValue) - start) / (end - start);
    }

    DisplayUnit getUnit() {
        return unit;
    }

    String getTitle() {
        return unit.formatTitle(axis.name());
    }

    /**
     * Returns the ticks in ascending order. Where labels would overlap, some become minor ticks.
     *
     * @param length the axis's length, in the unit of {@code getLabelSize}
     * @param getLabelSize the extent of a label along the axis, with the space to its neighbour
     */
    List<Tick> listTicks(double length, ToDoubleFunction<String> getLabelSize) {
        List<Tick> ticks = Arrays.stream(tickValues)
                .mapToObj(value -> new Tick(getDisplayPosition(value), unit.formatTick(value)))
                .filter(tick -> tick.position() > -1e-9 && tick.position() < 1 + 1e-9)
                .toList();
        List<Tick> thinned = thinLabels(ticks, length, getLabelSize);
        if (isLog && axis.scale() != Scale.SWEPT && !thinned.equals(ticks)) {
            // Powers of ten are preferred to a mixture of 1, 2 and 5.
            List<Tick> decades = ticks.stream()
                    .map(tick -> tick.label().matches("[0.]*1[0,]*[a-zA-Z]?") ? tick : new Tick(tick.position(), ""))
                    .toList();
            return thinLabels(decades, length, getLabelSize);
        }
        return thinned;
    }

    /** Keeps the last label, and before it labels at a distance that suits the widest. */
    static List<Tick> thinLabels(List<Tick> ticks, double length, ToDoubleFunction<String> getLabelSize) {
        boolean allFit = IntStream.range(1, ticks.size())
                .allMatch(index ->
                        (ticks.get(index).position() - ticks.get(index - 1).position()) * length
                                >= (getLabelSize.applyAsDouble(ticks.get(index).label())
                                                + getLabelSize.applyAsDouble(
                                                        ticks.get(index - 1).label()))
                                        / 2);
        double minDistance = allFit
                ? 0
                : ticks.stream()
                        .map(Tick::label)
                        .mapToDouble(getLabelSize)
                        .max()
                        .orElse(0);
        List<Tick> thinned = new ArrayList<>();
        double labelledPosition = Double.POSITIVE_INFINITY;
        for (Tick tick : ticks.reversed()) {
            boolean isLabelled =
                    !tick.label().isEmpty() && (labelledPosition - tick.position()) * length >= minDistance;
            labelledPosition = isLabelled ? tick.position() : labelledPosition;
            thinned.add(isLabelled ? tick : new Tick(tick.position(), ""));
        }
        return List.copyOf(thinned.reversed());
    }
}
