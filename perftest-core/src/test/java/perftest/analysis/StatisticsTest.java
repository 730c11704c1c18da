package perftest.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.DeliveryCounts;
import perftest.measure.Interval;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Moments;
import perftest.measure.PeerMetrics;
import perftest.measure.RateSeries;
import perftest.measure.RowValues;
import perftest.measure.Throughput;
import perftest.measure.TrialSpread;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.Requirement;
import perftest.text.Units;

class StatisticsTest {
    @Test
    void spreadMatchesReferenceValues() {
        TrialSpread spread = TrialSpread.of(2, 4, 4, 4, 5, 5, 7, 9);

        // The variance is 32/7, and the tables give t = 2.3646 for 7 degrees of freedom.
        assertThat(new double[] {
                    spread.min(),
                    spread.max(),
                    spread.mean(),
                    spread.median(),
                    spread.mad(),
                    spread.stddev(),
                    spread.getConfidenceHalfWidth()
                })
                .containsExactly(new double[] {2, 9, 5, 4.5, 0.5, 2.13809, 1.78749}, within(1e-4));
    }

    @Test
    void twoTrialsHaveNoConfidenceInterval() {
        Result result = Measurements.createLatencyResult("a", 1000, 3000);

        assertThat(result.number(Column.TRIAL_MEAN)).isEqualTo(2);
        assertThat(result.columns()).doesNotContainKeys(Column.TRIAL_CI95, Column.TRIAL_STDDEV);
    }

    @Test
    void standardColumnsCoverAllTrials() {
        Result result = Measurements.createLatencyResult("a", 1000, 2000, 6000);

        assertThat(result.getRowValues())
                .isEqualTo(new RowValues(
                        3000,
                        2,
                        6,
                        3,
                        result.number(Column.LAST_BANDWIDTH_MIB_S),
                        result.number(Column.BANDWIDTH_MIB_S),
                        2000 / 0.012,
                        1e6 / 3));
    }

    @Test
    void countsAbove32BitsAreExact() {
        Result result = Measurements.createResult(
                List.of("big"),
                "-t tag_bw -s 2G",
                Measurements.createUniform(5_000_000_001L, 3600 * Units.SECOND_NS, 720));

        assertThat(result.text(Column.ITERATIONS)).isEqualTo("5000000001");
        assertThat(result.text(Column.BANDWIDTH_MIB_S)).isEqualTo("2844444450");
    }

    @Test
    void pooledMomentsMatchTheCombinedSample() {
        // The values 1, 2, 3 and 10, 20.
        Moments pooled = new Moments(3, 2, 1).plus(new Moments(2, 15, 50));

        assertThat(pooled.mean()).isCloseTo(7.2, within(1e-9));
        assertThat(pooled.variance()).isCloseTo(63.7, within(1e-9));
    }

    @Test
    void downsamplingPreservesTheIterationCount() {
        RateSeries series = new RateSeries();
        IntStream.range(0, 100_001).forEach(i -> series.add(new Interval(new Throughput(3, 10, 10), Metrics.NONE)));

        assertThat(series.getSteps()).hasSizeBetween(256, 512);
        assertThat(series.getSteps().stream()
                        .mapToLong(step -> (long) step.throughput().iterations())
                        .sum())
                .isEqualTo(300_003);
    }

    @Test
    void unmeasuredColumnIsAbsentAndFailsItsBound() {
        Metrics cpuOnly = Metrics.of(metric -> metric == Metric.CPU_NS ? 4000 : Metrics.ABSENT);
        Result result = Measurements.createResult(
                List.of("a"),
                "-t tag_lat --counters",
                Measurements.createUniform(
                        new DeliveryCounts(100, 100, 0, 0), 1000, 5, new PeerMetrics(cpuOnly, Metrics.NONE, false)));

        assertThat(result.number(Column.CLIENT_CPU_NS)).isEqualTo(20);
        assertThat(result.withVerdict(Requirement.parseList("client_cycles<1e9,client_cpu_ns<=20,client_cpu_ns<20"))
                        .describeMissedBounds())
                .containsExactly(
                        "client_cycles<1000000000 is missed: client_cycles was not measured",
                        "client_cpu_ns<20 is missed: client_cpu_ns is 20");
    }

    @Test
    void eachWarningIncludesItsRemedy() {
        Metrics busy = createMetrics(Map.of(Metric.COMPILE_MS, 60L, Metric.GC_PAUSES, 50L));
        Result result = Measurements.createResult(
                List.of("a"),
                "-t tag_lat -R 99.9 --rate 1000",
                Measurements.createUniform(
                        new DeliveryCounts(900, 900, 0, 0),
                        Units.SECOND_NS,
                        5,
                        new PeerMetrics(Metrics.NONE, busy, true)));

        assertThat(result.getWarnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("server's JIT", "--duration"),
                        warning -> assertThat(warning).contains("server's garbage collector", "--jvm"),
                        warning -> assertThat(warning).contains("shared a core", "--server-cpus"),
                        warning -> assertThat(warning).contains("900 samples", "10000"),
                        warning -> assertThat(warning).contains("not reached", "lower --rate"));
        assertThat(Measurements.createLatencyResult("calm", 1000, 1010, 990, 1005, 995)
                        .getWarnings())
                .isEmpty();
    }

    private static Metrics createMetrics(Map<Metric, Long> counters) {
        return Metrics.of(metric -> counters.getOrDefault(metric, Metrics.ABSENT));
    }

    /** Returns the warnings of a one-second test in which both ends report {@code counters}. */
    private static List<String> getWarnings(String options, long sampleNs, Map<Metric, Long> counters) {
        PeerMetrics metrics = new PeerMetrics(createMetrics(counters), createMetrics(counters), false);
        return Measurements.createResult(
                        List.of("a"),
                        options,
                        Measurements.createUniform(
                                new DeliveryCounts(50, 50, 0, 0), Units.SECOND_NS, sampleNs, metrics))
                .getWarnings();
    }

    @ParameterizedTest
    @CsvSource({
        "THROTTLED_NS,300000000,quota throttled it for 300 ms",
        "STEAL_NS,300000000,(steal time) for 300 ms",
        "RUN_DELAY_NS,300000000,preempted by other tasks for 300 ms",
        "COUNTER_ERRNO,13,kernel.perf_event_paranoid",
        "COUNTER_ERRNO,2,does not support them",
        "UNCOUNTED_PERCENT,60,'ran for 40% of the measurement window, and are extrapolated'"
    })
    void lostCpuTimeAndCounterErrorsProduceWarnings(Metric metric, long value, String expectedText) {
        assertThat(getWarnings("-t get", 5, Map.of(metric, value)))
                .isNotEmpty()
                .allMatch(warning -> warning.contains(expectedText));
    }

    @Test
    void insignificantDisturbanceProducesNoWarning() {
        long tenthNs = 100 * Units.MILLISECOND_NS;
        Map<Metric, Long> cpuBound =
                Map.of(Metric.COMPILE_MS, 100L, Metric.STEAL_NS, tenthNs, Metric.WAITED_NS, tenthNs);
        Map<Metric, Long> pathBound =
                Map.of(Metric.COMPILE_MS, 100L, Metric.STEAL_NS, tenthNs, Metric.WAITED_NS, 9 * tenthNs);

        assertThat(getWarnings("-t tag_bw", 5, cpuBound)).hasSize(3);
        assertThat(getWarnings("-t tag_bw", 5, pathBound)).isEmpty();
        assertThat(getWarnings("-t get", 10_000_000, cpuBound)).hasSize(3);
        assertThat(getWarnings("-t get", 19_900_000, cpuBound)).isEmpty();
        assertThat(getWarnings("-t get", 5, Map.of(Metric.RUN_DELAY_NS, 3 * tenthNs, Metric.TIME_SLICES, 30_000L)))
                .isEmpty();
    }

    @Test
    void meanIsBetweenMinAndMaxDespiteLoss() {
        PeerMetrics none = new PeerMetrics(Metrics.NONE, Metrics.NONE, false);
        Result result = Measurements.createResult(
                List.of("a"),
                "-t tag_bw -x udp",
                Measurements.createUniform(new DeliveryCounts(1000, 2, 0, 0), 1_000_000, 1000, none));

        assertThat(result.columns())
                .containsEntry(Column.MIN_US, 1.0)
                .containsEntry(Column.MEAN_US, 500.0)
                .containsEntry(Column.MAX_US, 500.0);
    }

    @Test
    void bimodalityIsDistinguishedFromDispersionAndOneOutlier() {
        assertThat(Warnings.findBimodality(new double[] {60, 270, 61, 59, 268, 275}))
                .get()
                .asString()
                .contains("3 near 60 and 3 near 270");
        assertThat(Warnings.findBimodality(new double[] {60, 70, 80, 90, 100, 110}))
                .isEmpty();
        assertThat(Warnings.findBimodality(new double[] {60, 61, 59, 60, 62, 270}))
                .isEmpty();
    }
}
