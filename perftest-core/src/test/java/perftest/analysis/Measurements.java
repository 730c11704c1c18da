package perftest.analysis;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import perftest.measure.DeliveryCounts;
import perftest.measure.Interval;
import perftest.measure.Measurement;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.RateSeries;
import perftest.measure.Samples;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.plan.TestPlan;
import perftest.result.Result;
import perftest.result.Trial;
import perftest.spec.Column;
import perftest.spec.Failure;

/** Synthetic measurements for tests of analysis and reports. */
public final class Measurements {
    public static final Conditions DEFAULT_CONDITIONS = new Conditions(
            Map.of(Column.IO, "direct", Column.PROTOCOL, "staged"),
            Map.of(),
            Map.of(),
            PeerMetrics.NONE,
            false,
            List.of());

    private Measurements() {}

    /** Returns a measurement of {@code iterations} samples of {@code sampleNs} each. */
    public static Measurement createUniform(long iterations, long elapsedNs, long sampleNs) {
        return createUniform(
                new DeliveryCounts(iterations, iterations, 0, 0),
                elapsedNs,
                sampleNs,
                new PeerMetrics(Metrics.NONE, Metrics.NONE, false));
    }

    public static Measurement createUniform(
            DeliveryCounts delivery, long elapsedNs, long sampleNs, PeerMetrics metrics) {
        Histogram histogram = new Histogram(Samples.SIGNIFICANT_DIGITS);
        histogram.recordValueWithCount(sampleNs, delivery.received());
        Samples samples = new Samples(1);
        samples.add(new Samples.Part(histogram, sampleNs, 1));
        Throughput throughput = new Throughput(delivery.received(), elapsedNs, elapsedNs);
        RateSeries rates = new RateSeries();
        rates.add(new Interval(throughput, Metrics.NONE));
        return new Measurement(
                TimingMode.COMPLETION, 0, throughput, throughput, samples, delivery, metrics, rates, Optional.empty());
    }

    public static Result createResult(List<String> levels, String options, Measurement... trials) {
        TestPlan testPlan = TestPlan.parse(options);
        List<Trial> reportedTrials = Stream.of(trials)
                .map(trial -> Trial.of(testPlan.getPrimaryFlow(), trial))
                .toList();
        return new ResultBuilder(levels, String.join("/", levels), testPlan, testPlan.getPrimaryFlow(), Map.of())
                .buildMeasured(
                        Stream.of(trials).reduce(Measurement::mergeWith).orElseThrow(),
                        new TrialHistory(reportedTrials, reportedTrials.size(), false, Optional.empty()),
                        DEFAULT_CONDITIONS);
    }

    public static Result createFailedResult(String name, String reason) {
        TestPlan testPlan = TestPlan.parse("");
        return new ResultBuilder(List.of(name), name, testPlan, testPlan.getPrimaryFlow(), Map.of())
                .buildNotRun(new Failure(reason));
    }

    /** Returns a ping-pong result with a trial of 1,000 iterations for each latency. */
    public static Result createLatencyResult(String name, long... halfRoundTripsNs) {
        return createResult(
                List.of(name),
                "-t tag_lat",
                LongStream.of(halfRoundTripsNs)
                        .mapToObj(nanos -> createUniform(1000, 2000 * nanos, nanos))
                        .toArray(Measurement[]::new));
    }
}
