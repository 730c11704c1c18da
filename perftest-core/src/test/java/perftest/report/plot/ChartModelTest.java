package perftest.report.plot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static perftest.report.plot.TestResults.createLatency;
import static perftest.report.plot.TestResults.createRun;
import static perftest.report.plot.TestResults.createStream;
import static perftest.report.plot.TestResults.withIntervals;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.text.Decimals;

class ChartModelTest {
    private static List<Chart> createCharts(List<Result> results, String... levels) {
        ChartModel model = new ChartModel(List.of("run"));
        model.beginRun(createRun(levels));
        results.forEach(model::addResult);
        return model.createOverviewCharts();
    }

    /** Returns each series as {@code label: x=y x=y}. */
    private static List<String> describeSeries(Chart chart) {
        return chart.series().stream()
                .map(series -> series.points().stream()
                        .map(point -> Decimals.formatPlain(point.x()) + "=" + Decimals.formatPlain(point.y()))
                        .collect(Collectors.joining(" ", series.getLabel() + ": ", "")))
                .toList();
    }

    @Test
    void sizeSweepGivesPercentilesAndBandwidthWithErrorsAndRowIndexes() {
        List<Chart> charts = createCharts(List.of(
                createLatency("lat/64", "size=64", 5).with(Map.of(Column.P50_CI95_US, 0.25, Column.P99_CI95_US, 2.0)),
                createLatency("lat/8", "size=8", 4),
                createStream("bw/8", "size=8", 10),
                createStream("bw/4096", "size=4096", 80).with(Map.of(Column.TRIAL_CI95, 3.0))));

        assertThat(charts)
                .extracting(Chart::title)
                .containsExactly("Latency against message size", "Bandwidth against message size");
        assertThat(describeSeries(charts.get(0))).containsExactly("lat p50: 8=4 64=5", "lat p99: 8=8 64=10");
        assertThat(charts.get(0).streamPoints().map(point -> point.row() + " " + point.error()))
                .containsExactly("1 NaN", "0 0.25", "1 NaN", "0 2.0");
        assertThat(charts.get(1).streamPoints().map(point -> point.row() + " " + point.error()))
                .containsExactly("2 NaN", "3 3.0");
    }

    @ParameterizedTest
    @CsvSource({
        "threads, 1, 4, threads, NONE, 4",
        "window, 1, 32, window, NONE, 32",
        "connections, 10, 1k, connections, NONE, 1000",
        "rate, 500, 10k, load, MSG_S, 10000",
        "bitrate, 1M, 1G, load, BIT_S, 1e9",
        "sndbuf, 4K, 1M, sndbuf, BYTES, 1048576",
        "duration, 500ms, 2s, duration, SECONDS, 2"
    })
    void anyNumericOptionIsAnAxis(String option, String low, String high, String name, Axis.Unit unit, double lastX) {
        Chart chart = createCharts(
                        List.of(createStream(high, option + "=" + high, 2), createStream(low, option + "=" + low, 1)),
                        option)
                .getFirst();

        assertThat(chart.x()).isEqualTo(Axis.of(name, unit, Axis.Scale.SWEPT));
        assertThat(chart.series()).extracting(Series::getLabel).containsExactly("tag_bw tcp");
        assertThat(chart.series().getFirst().points().getLast().x()).isEqualTo(lastX);
    }

    @Test
    void levelWithNumericNamesIsAnAxisAndOtherNamesAreCategories() {
        List<Result> numeric = List.of(createStream("2", "jvm=-Xmx2g", 1), createStream("16", "jvm=-Xmx16g", 2));
        List<Result> named = List.of(createStream("a", "io=nio", 1), createStream("a", "io=epoll", 2));

        assertThat(createCharts(numeric, "heap")).extracting(Chart::title).containsExactly("Bandwidth against heap");
        assertThat(createCharts(named, "paths"))
                .extracting(Chart::kind, chart -> chart.x().categories())
                .containsExactly(tuple(Chart.Kind.BAR, List.of("a", "a #2")));
    }

    @Test
    void dimensionWithTheMostValuesIsTheAxis() {
        List<Result> results = new ArrayList<>();
        for (int size : List.of(1024, 4096)) {
            for (int threads : List.of(1, 2, 4)) {
                results.add(createStream(size + "/" + threads, "size=" + size + " threads=" + threads, size * threads));
            }
        }

        assertThat(describeSeries(createCharts(results, "size", "threads").getFirst()))
                .containsExactly("size=1024: 1=1024 2=2048 4=4096", "size=4096: 1=4096 2=8192 4=16384");
    }

    @Test
    void oneWayAndRoundTripLatenciesNeverShareAChart() {
        Map<Column, String> roundTrip = Map.of(Column.LATENCY_KIND, "rtt");
        List<Chart> charts = createCharts(List.of(
                createLatency("a/8", "size=8", 1),
                createLatency("a/16", "size=16", 2),
                createLatency("b/8", "size=8 reply-size=1", 3).with(roundTrip),
                createLatency("b/16", "size=16 reply-size=1", 4).with(roundTrip)));

        assertThat(charts)
                .extracting(
                        chart -> chart.y().name(),
                        chart -> describeSeries(chart).getFirst())
                .containsExactly(tuple("one-way latency", "a p50: 8=1 16=2"), tuple("round trip", "b p50: 8=3 16=4"));
    }

    @Test
    void repeatedValueStartsAnotherSeriesAndFailedRowHasNoPoint() {
        Chart chart = createCharts(List.of(
                        createStream("512", "size=512", 1),
                        createStream("512", "size=512", 2),
                        createStream("1024", "size=1024", 3).with(Map.of(Column.STATUS, "failed")),
                        createStream("2048", "size=2048", 4).with(Map.of(Column.PARTIAL, "yes"))))
                .getFirst();

        assertThat(describeSeries(chart)).containsExactly("tag_bw tcp: 512=1 2048=4", "tag_bw tcp #2: 512=2");
        assertThat(chart.series().getFirst().points().getLast())
                .extracting(Point::row, Point::mark, Point::note)
                .containsExactly(3, Point.Mark.DISTURBED, "partial");
    }

    @Test
    void differentlyNamedLinesWithOneValueAreBars() {
        List<Result> results = List.of(
                createLatency("baseline", "size=8", 1),
                createLatency("candidate", "size=8", 2),
                createLatency("large", "size=1024", 3));

        assertThat(createCharts(results, "lines"))
                .extracting(Chart::kind, chart -> chart.x().categories())
                .containsExactly(tuple(Chart.Kind.BAR, List.of("baseline", "candidate", "large")));
    }

    @Test
    void iterationSweepOfABatchLineIsAnAxis() {
        List<Result> results =
                List.of(createStream("bw/10", "iterations=10", 1), createStream("bw/2k", "iterations=2000", 2));

        assertThat(describeSeries(createCharts(results, "lines").getFirst())).containsExactly("bw: 10=1 2000=2");
    }

    @Test
    void boundNamesItsTestsUnlessEveryRowHasIt() {
        Result bounded = createLatency("a/8", "size=8 require=p99_us<50", 1);
        Result unbounded = createLatency("b/8", "size=8 io=epoll", 2);
        List<Result> sweeps = List.of(
                bounded,
                createLatency("a/64", "size=64 require=p99_us<50", 3),
                unbounded,
                createLatency("b/64", "size=64 io=epoll", 4));

        assertThat(createCharts(sweeps).getFirst().bounds()).containsExactly(new Chart.Bound("p99_us<50 for a", 50));
        assertThat(createCharts(List.of(bounded, unbounded)).getFirst().bounds())
                .containsExactly(new Chart.Bound("p99_us<50 for a/8", 50));
    }

    @Test
    void seriesWithOnePointStaysInTheChartOfItsSweep() {
        List<Result> results = List.of(
                createStream("1/512", "threads=1 size=512", 1),
                createStream("1/1024", "threads=1 size=1024", 2),
                createStream("1/2048", "threads=1 size=2048", 3),
                createStream("2/512", "threads=2 size=512", 4));

        assertThat(createCharts(results, "threads", "size"))
                .map(ChartModelTest::describeSeries)
                .containsExactly(List.of("threads=1: 512=1 1024=2 2048=3", "threads=2: 512=4"));
    }

    @Test
    void summaryOmitsColumnsThatNoChartReads() {
        Result result = createLatency("lat", "", 1);

        assertThat(ResultSummaries.createSummary(result.with(Map.of(Column.RETRANSMITS, 1L))))
                .isEqualTo(result);
    }

    @Test
    void hintCountsRowsPastTheLimit() {
        List<Result> results = Collections.nCopies(ChartModel.MAX_OVERVIEW_ROWS + 2, createStream("bw", "", 1));

        Chart chart = createCharts(results).getFirst();

        assertThat(chart.streamPoints().count()).isEqualTo(ChartModel.MAX_OVERVIEW_ROWS);
        assertThat(chart.hint()).endsWith("Only the first 40000 of 40002 measured results are charted.");
    }

    @Test
    void rateSweepShowsBoundsAndTheRateThatWasReached() {
        String bounds = " require=p99_us<50,mean_us<20,lost<1";
        Chart chart = createCharts(List.of(
                        createLatency("1k", "rate=1k" + bounds, 10)
                                .with(Map.of(Column.TARGET_RATE_MSG_S, 1e3, Column.RATE_MSG_S, 999.0)),
                        createLatency("8k", "rate=8k" + bounds, 100)
                                .with(Map.of(Column.TARGET_RATE_MSG_S, 8e3, Column.RATE_MSG_S, 2e3))))
                .getFirst();

        assertThat(chart.bounds()).containsExactly(new Chart.Bound("p99_us<50", 50), new Chart.Bound("mean_us<20", 20));
        assertThat(chart.series()).extracting(Series::statistic).containsExactly("p50", "p99", "mean");
        assertThat(chart.series().getFirst().points())
                .extracting(Point::x, Point::mark)
                .containsExactly(tuple(1e3, Point.Mark.NONE), tuple(2e3, Point.Mark.MISSED));
    }

    @Test
    void smallMessagesAlsoGiveTheirRateAndDeviceBandwidthHasItsOwnChart() {
        Map<Column, String> device = Map.of(Column.LATENCY_KIND, "device");
        List<Chart> charts = createCharts(List.of(
                createStream("bw/8", "size=8", 8).with(Map.of(Column.TRIAL_CI95, 2.0)),
                createStream("bw/64", "size=64", 32),
                createStream("8/DEVICEMEM", "size=8 transport=opencl", 1).with(device),
                createStream("64/DEVICEMEM", "size=64 transport=opencl", 2).with(device)));

        assertThat(charts)
                .extracting(chart -> chart.y().name())
                .containsExactly("bandwidth", "message rate", "bandwidth");
        assertThat(charts.get(1).series().getFirst().points().getFirst().error())
                .isEqualTo(1 << 18);
        assertThat(charts.get(2).hint()).contains("DEVICEMEM counts each byte twice");
    }

    @Test
    void runsShareATestLabelEvenIfOneHasASinglePoint() {
        ChartModel model = new ChartModel(List.of("old", "new"));
        model.beginRun(createRun());
        model.addResult(createStream("bw/512", "size=512", 1));
        model.addResult(createStream("bw/1024", "size=1024", 2));
        model.beginRun(createRun());
        model.addResult(createStream("bw/1024", "size=1024", 3));

        assertThat(describeSeries(model.createOverviewCharts().getFirst()))
                .containsExactly("old: bw: 512=1 1024=2", "new: bw: 1024=3");
    }

    @Test
    void cpusOfBothEndsGiveAHeatMap() {
        List<Result> results = IntStream.range(0, 4)
                .mapToObj(index -> createLatency(
                        index / 2 + "/" + (index % 2 * 10),
                        "cpus=" + index / 2 + " server-cpus=" + (index % 2 * 10),
                        index + 1))
                .toList();

        List<Chart> charts = createCharts(results, "cpus", "server-cpus");

        assertThat(charts).extracting(Chart::kind).containsExactly(Chart.Kind.HEATMAP);
        assertThat(charts.getFirst().x().categories()).containsExactly("0", "10");
        assertThat(describeSeries(charts.getFirst())).containsExactly("0: 0=1 1=2", "1: 0=3 1=4");
    }

    @Test
    void cpuMatrixOfABatchLineKeepsItsDiagonal() {
        List<Result> results = IntStream.range(0, 4)
                .mapToObj(index -> createLatency(
                        "ping/" + index / 2 + "/" + index % 2, "cpus=" + index / 2 + " server-cpus=" + index % 2, 1))
                .toList();

        assertThat(createCharts(results, "lines"))
                .extracting(Chart::title, chart -> chart.streamPoints().count())
                .containsExactly(tuple("Latency between CPUs: ping", 4L));
    }

    @Test
    void loadedTestIsComparedWithTheIdleOne() {
        Chart chart = createCharts(List.of(createLatency("idle", "", 5), createLatency("busy", "load=-ttag_bw", 90)))
                .getLast();

        assertThat(chart.x().categories()).containsExactly("busy");
        assertThat(describeSeries(chart)).containsExactly("idle: 0=5", "under load: 0=90");
    }

    @Test
    void intervalWithoutSamplesIsAGap() {
        ChartModel model = new ChartModel(List.of("run"));
        model.beginRun(createRun());
        Result result = withIntervals(
                createLatency("lat", "", 5),
                List.of(Map.of(Column.P50_US, 4.0), Map.of(Column.LOST, 0L), Map.of(Column.P50_US, 6.0)));

        List<Chart> charts = model.addResult(result).createCharts();

        assertThat(charts).extracting(Chart::title).containsExactly("Latency over time");
        assertThat(describeSeries(charts.getFirst())).containsExactly("lat p50: 1=4 3=6");
        assertThat(charts.getFirst().streamPoints().map(Point::mark))
                .containsExactly(Point.Mark.NONE, Point.Mark.AFTER_GAP);
    }

    /** The timeout is far above the linear time, and far below the quadratic one. */
    @Test
    @Timeout(120)
    void everyRowOfALargeRandomRunIsDrawnOnceUnderDistinctLabels() {
        Random random = new Random(1);
        List<Result> results = IntStream.range(0, 10_000)
                .mapToObj(index -> createStream(
                        "line" + random.nextInt(50) + "/" + random.nextInt(3),
                        "size=" + (512 << random.nextInt(6)) + " threads=" + random.nextInt(1, 4) + " congestion=c"
                                + random.nextInt(400),
                        index))
                .toList();

        List<Chart> charts = createCharts(results, "lines", "variants");

        assertThat(charts.stream()
                        .flatMap(Chart::streamPoints)
                        .map(Point::row)
                        .sorted()
                        .toList())
                .isEqualTo(IntStream.range(0, results.size()).boxed().toList());
        for (Chart chart : charts) {
            assertThat(chart.series().stream().map(Series::getLabel).distinct()).hasSameSizeAs(chart.series());
            assertThat(chart.streamPoints()).allMatch(point -> point.y() == point.row());
        }
    }
}
