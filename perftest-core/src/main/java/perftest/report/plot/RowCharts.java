package perftest.report.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import perftest.measure.Samples;
import perftest.report.plot.Axis.Scale;
import perftest.report.plot.Axis.Unit;
import perftest.report.table.BandwidthUnit;
import perftest.report.table.ResultDetails;
import perftest.result.Result;
import perftest.result.Result.Period;
import perftest.spec.Column;
import perftest.text.Units;

/** Creates the charts of a single result. A chart with fewer than two points, or with only zeros of a rate or a time, is omitted. */
final class RowCharts {
    /** The number of points of the tail curve per "nine" (90%, 99%, 99.9% and so on). */
    private static final int STEPS_PER_NINE = 4;

    private static final int MAX_NINES = 6;
    private static final List<String> EVENT_KINDS = List.of("WRITE", "NDRANGE", "READ", "MARKER");
    private static final Axis TIME = Axis.of("time", Unit.SECONDS, Scale.LINEAR);

    private final Row row;
    private final String label;
    private final Result result;
    private final Quantity quantity;

    /** @param label the test's name in a legend */
    RowCharts(Row row, String label) {
        this.row = row;
        this.label = label;
        result = row.result();
        quantity = Quantity.of(result);
    }

    /** Returns the charts of what the test is judged by: over time, its loss, and its latency distribution. */
    List<Chart> createPrimaryCharts() {
        Chart loss = createLossChart();
        return selectDrawable(
                quantity.isLatency()
                        ? Stream.of(createLatencyChart(), loss, createTailChart())
                        : Stream.of(createThroughputChart(), loss));
    }

    /** Returns the charts that explain a result: its reply rate, TCP's state, its trials and its device events. */
    List<Chart> createDiagnosticCharts() {
        List<Chart> charts = new ArrayList<>();
        if (quantity.isLatency()) {
            charts.add(createRateChart("Replies received"));
        } else {
            if (ResultDetails.isStream(result)) {
                charts.add(createSendTimeChart());
            }
            charts.add(createTimeChart(
                    "Round trip",
                    "The sender's TCP round-trip time",
                    Axis.of("TCP round trip", Unit.MICROSECONDS, Scale.LINEAR),
                    each -> each.number(Column.TCP_RTT_US)));
            charts.add(createTimeChart(
                    "Window",
                    "The sender's congestion window",
                    Axis.of("congestion window", Unit.BYTES, Scale.LINEAR),
                    each -> each.number(Column.CWND_BYTES)));
        }
        charts.add(createRetransmitChart());
        charts.add(createTrialChart());
        charts.add(createTimeline());
        return Stream.concat(selectDrawable(charts.stream()).stream(), streamZeroCounts())
                .toList();
    }

    /** Returns the event counts that were 0 in every interval, which the page distinguishes from unmeasured ones. */
    private Stream<Chart> streamZeroCounts() {
        return Stream.of(createLossChart(), createRetransmitChart())
                .filter(chart ->
                        chart.streamPoints().count() > 1 && chart.streamPoints().noneMatch(point -> point.y() > 0));
    }

    private Chart createLossChart() {
        return createTimeChart(
                "Loss",
                "Messages lost",
                Axis.of("messages lost", Unit.NONE, Scale.LINEAR),
                each -> each.number(Column.LOST));
    }

    private Chart createRetransmitChart() {
        return createTimeChart(
                "Retransmits",
                "TCP segments retransmitted by the sender",
                Axis.of("segments", Unit.NONE, Scale.LINEAR),
                each -> each.number(Column.RETRANSMITS));
    }

    private Chart createSendTimeChart() {
        return Chart.of(
                "Send time over time",
                "In each interval. The percentiles are per message; the maximum is of a whole window, and shows a stall.",
                Chart.Kind.LINE,
                TIME,
                Axis.of("time to send", Unit.MICROSECONDS, Scale.LOG),
                createPercentileSeries());
    }

    private List<Series> createPercentileSeries() {
        return Stream.of(Column.P50_US, Column.P99_US, Column.MAX_US)
                .map(column -> createTimeSeries(Quantity.getStatistic(column), each -> each.number(column)))
                .toList();
    }

    private static List<Chart> selectDrawable(Stream<Chart> charts) {
        return charts.map(chart -> chart.withSeries(chart.series().stream()
                        .filter(each -> chart.kind() == Chart.Kind.TIMELINE
                                || each.points().size() > 1)
                        .toList()))
                .filter(chart -> chart.streamPoints().anyMatch(point -> point.y() > 0))
                .toList();
    }

    private Chart createLatencyChart() {
        return Chart.of(
                "Latency over time",
                "In each interval. " + quantity.hint,
                Chart.Kind.LINE,
                TIME,
                quantity.getAxis(Scale.LOG),
                createPercentileSeries());
    }

    private Chart createThroughputChart() {
        if (quantity == Quantity.RATE) {
            return createRateChart("Completed operations");
        }
        String subject = quantity == Quantity.BANDWIDTH ? "Payload received" : "Bytes moved by the device";
        return createTimeChart("Throughput", subject, quantity.getAxis(Scale.LINEAR), this::getBandwidthMibS);
    }

    private double getBandwidthMibS(Period period) {
        // The intervals of an early release's file have only the rate.
        return period.columns().containsKey(Column.BANDWIDTH_MBIT_S)
                ? period.number(Column.BANDWIDTH_MBIT_S) / BandwidthUnit.BITS.convert(1)
                : period.number(Column.RATE_MSG_S) * result.number(Column.SIZE) / Units.MIB;
    }

    private Chart createRateChart(String subject) {
        return createTimeChart(
                "Rate", subject, Quantity.RATE.getAxis(Scale.LINEAR), each -> each.number(Column.RATE_MSG_S));
    }

    private Chart createTimeChart(String title, String subject, Axis y, ToDoubleFunction<Period> getValue) {
        return Chart.of(
                title + " over time",
                subject + ", in each interval.",
                Chart.Kind.LINE,
                TIME,
                y,
                List.of(createTimeSeries("", getValue)));
    }

    private Series createTimeSeries(String statistic, ToDoubleFunction<Period> getValue) {
        List<Point> points = new ArrayList<>();
        Point.Mark mark = Point.Mark.NONE;
        for (Period period : result.intervals()) {
            double value = getValue.applyAsDouble(period);
            points.add(new Point(period.endS(), value, Point.NO_ROW, Double.NaN, mark, ""));
            mark = Double.isNaN(value) ? Point.Mark.AFTER_GAP : Point.Mark.NONE;
        }
        return createSeries(statistic, points.stream());
    }

    private Series createSeries(String statistic, Stream<Point> points) {
        return new Series(
                label,
                row.run(),
                statistic,
                points.filter(point -> Double.isFinite(point.y())).toList());
    }

    /** The curve ends at the highest percentile that the sample count supports. */
    private Chart createTailChart() {
        List<Point> points = new ArrayList<>();
        if (!result.histogram().isEmpty()) {
            Histogram histogram = Samples.decode(result.histogram());
            double maxNines = Math.min(MAX_NINES, Math.log10((double) histogram.getTotalCount()));
            for (int step = 0; step <= maxNines * STEPS_PER_NINE; step++) {
                double nines = (double) step / STEPS_PER_NINE;
                points.add(Point.of(nines, histogram.getValueAtPercentile(100 - 100 / Math.pow(10, nines)) / 1e3));
            }
        }
        return Chart.of(
                "Tail latency",
                quantity.hint,
                Chart.Kind.LINE,
                Axis.of("percentile", Unit.NINES, Scale.INTEGER),
                quantity.getAxis(Scale.LOG),
                List.of(createSeries("", points.stream())));
    }

    private Chart createTrialChart() {
        Column metric =
                result.isLatency() ? Column.MEAN_US : quantity.listColumns().getFirst();
        Stream<Point> points = IntStream.range(0, result.trials().size())
                .mapToObj(index -> Point.of(
                        index + 1,
                        100 * result.trials().get(index).getValue(metric) / result.number(Column.TRIAL_MEDIAN)));
        return Chart.of(
                "Trials",
                "The value that each test is judged by.",
                Chart.Kind.LINE,
                Axis.of("trial", Unit.NONE, Scale.INTEGER),
                Axis.of("share of the median", Unit.PERCENT, Scale.FITTED),
                List.of(createSeries("", points)));
    }

    private Chart createTimeline() {
        List<Series> series = EVENT_KINDS.stream()
                .map(kind -> new Series(
                        kind,
                        new Series.Run(0, ""),
                        "",
                        result.events().stream()
                                .filter(event -> event.kind().equals(kind))
                                .map(event -> Point.of(event.startNs() / 1e3, event.endNs() / 1e3))
                                .toList()))
                .toList();
        return new Chart(
                "Device timeline " + row.index(),
                "Device timeline: "
                        + createSeries("", Stream.empty()).getLabel().replaceFirst("/HOST2DEV$", ""),
                "The first events on " + result.text(Column.DEVICE) + ".",
                Chart.Kind.TIMELINE,
                Axis.of("time", Unit.MICROSECONDS, Scale.LINEAR),
                Axis.ofCategories("", EVENT_KINDS),
                series,
                List.of(),
                "");
    }
}
