package perftest.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import perftest.measure.DeliveryCounts;
import perftest.measure.Interval;
import perftest.measure.Measurement;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.plan.TestPlan;
import perftest.result.Progress;
import perftest.spec.Column;
import perftest.spec.Side;
import perftest.text.Units;
import perftest.transport.RingPair;

class TrialRecorderTest {
    private static Throughput createThroughput(double iterations, long elapsedMs) {
        return new Throughput(iterations, elapsedMs * Units.MILLISECOND_NS, elapsedMs * 1e6);
    }

    private static List<Progress> addInterval(TrialRecorder recorder, long elapsedMs, double first, double second) {
        return recorder.addInterval(
                        0,
                        new Snapshot(
                                1,
                                elapsedMs,
                                List.of(createThroughput(first, elapsedMs), createThroughput(second, elapsedMs)),
                                Metrics.NONE))
                .progress();
    }

    @Test
    void intervalsContinueThroughAStallAndAddUpToTheTotal() {
        try (RingPair rings = new RingPair(1 << 16)) {
            TrialRecorder recorder = new TrialRecorder(
                    TestPlan.parse("-t tag_bw -T 2").getPrimaryFlow(),
                    rings.endpoint(Side.CLIENT).getRoute(),
                    2);
            List<Progress> first = addInterval(recorder, 1000, 10, 2.5);
            assertThat(first).extracting(row -> row.values().lastRate()).containsExactly(10.0, 2.5);
            assertThat(first.getLast().sum().orElseThrow().number(Column.RATE_MSG_S))
                    .isEqualTo(12.5);
            assertThat(addInterval(recorder, 2000, 10, 2.5))
                    .extracting(
                            row -> row.values().lastRate(), row -> row.values().rate())
                    .containsExactly(tuple(0.0, 5.0), tuple(0.0, 1.25));
            addInterval(recorder, 3000, 20, 5);
            FlowInitiator.TrialEnd end = new FlowInitiator.TrialEnd(
                    TimingMode.WINDOW,
                    0,
                    new Interval(createThroughput(26, 3100), Metrics.NONE),
                    DeliveryCounts.UNKNOWN,
                    PeerMetrics.NONE,
                    0,
                    0,
                    Optional.empty(),
                    false);
            recorder.addLastInterval(end);
            Measurement total = recorder.toMeasurement(end);
            // The last 100 ms join the interval before them.
            assertThat(total.rates().getSteps())
                    .extracting(
                            step -> step.throughput().iterations(),
                            step -> step.throughput().elapsedNs() / Units.MILLISECOND_NS)
                    .containsExactly(tuple(12.5, 1000L), tuple(0.0, 1000L), tuple(13.5, 1100L));
        }
    }
}
