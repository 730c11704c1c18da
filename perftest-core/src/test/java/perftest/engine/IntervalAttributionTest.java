package perftest.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import perftest.measure.IntervalSamples;
import perftest.measure.Metrics;
import perftest.result.RunContext;
import perftest.text.Units;
import perftest.transport.WaitContext;
import perftest.workload.Meter;

/** Two workers and their snapshots on a scripted clock, with intervals of 1 s. The first samples complete at time 0. */
class IntervalAttributionTest {
    private static final long MS = Units.MILLISECOND_NS;

    /** Each ended interval as "sample count/maximum in ms". */
    private final List<String> intervals = new ArrayList<>();

    private IntervalSamples samples = IntervalSamples.NONE;
    private final IntervalSequencer sequencer =
            new IntervalSequencer(2, report -> samples = samples.plus(report.samples()), _ -> endInterval());
    private final RoundControl control = new RoundControl(RunContext.DEFAULT, 2, new Mailbox(), sequencer::addSamples);
    private final ScriptedWorker first = new ScriptedWorker(0);
    private final ScriptedWorker second = new ScriptedWorker(1);

    private final class ScriptedWorker {
        long nowNs;
        final Meter meter = new Meter(() -> nowNs, 1, false);
        final WaitContext waitContext = new WaitContext(false, () -> nowNs);
        final SamplePublisher publisher;

        ScriptedWorker(int index) {
            publisher = new SamplePublisher(index, meter, waitContext);
            publisher.openRound(control);
        }

        void completeRequest(long atMs, long latencyMs) {
            nowNs = atMs * MS;
            meter.recordSince(nowNs - latencyMs * MS);
        }
    }

    IntervalAttributionTest() {
        control.intervals.start(Units.SECOND_NS, 10 * Units.SECOND_NS);
        first.completeRequest(0, 5);
        second.completeRequest(0, 7);
    }

    private void endInterval() {
        intervals.add(samples.histogram().getTotalCount() + "/" + samples.maxValue() / MS);
        samples = IntervalSamples.NONE;
    }

    private void receiveSnapshot(long elapsedMs, long atMs) {
        control.intervals.addSnapshot(elapsedMs * MS, atMs * MS);
        sequencer.addSnapshot(
                new Snapshot(1, elapsedMs * MS, List.of(), Metrics.NONE), control.intervals.getEndedCount());
    }

    private void finishTrial() {
        first.publisher.closeRound();
        second.publisher.closeRound();
        sequencer.finish();
        endInterval();
    }

    @Test
    void waitingWorkersEndEachIntervalOfAStallAtOnce() {
        for (long endMs = 1000; endMs <= 2000; endMs += 1000) {
            receiveSnapshot(endMs, endMs);
            first.waitContext.check(true);
            assertThat(intervals).hasSize((int) (endMs / 1000 - 1));
            second.waitContext.check(true);
        }
        assertThat(intervals).containsExactly("2/7", "0/0");

        first.completeRequest(2500, 2500);
        finishTrial();
        assertThat(intervals).containsExactly("2/7", "0/0", "1/2500");
    }

    @Test
    void preemptedWorkerRecordsItsStallInTheIntervalInWhichItEnded() {
        first.completeRequest(900, 800);
        // Neither is a new maximum, and no burst has ended.
        first.completeRequest(1200, 300);
        second.completeRequest(1001, 2);
        receiveSnapshot(1000, 1300);
        finishTrial();

        assertThat(intervals).containsExactly("3/800", "2/300");
    }

    @Test
    void delayedSnapshotsDoNotMoveSamples() {
        first.completeRequest(1500, 15);
        first.completeRequest(2500, 25);
        for (long elapsedMs = 1000; elapsedMs <= 3000; elapsedMs += 1000) {
            receiveSnapshot(elapsedMs, 3400);
        }
        second.completeRequest(3500, 35);
        finishTrial();

        assertThat(intervals).containsExactly("2/7", "1/15", "1/25", "1/35");
    }

    @Test
    void lateSnapshotCoversTheIntervalsThatItSkipped() {
        first.completeRequest(1500, 15);
        receiveSnapshot(3400, 3400);
        first.completeRequest(3500, 2000);
        finishTrial();

        assertThat(intervals).containsExactly("3/15", "1/2000");
    }

    @Test
    void shortSamplesChangeIntervalAtTheEndOfABurst() {
        first.completeRequest(1001, 0);
        first.publisher.endBurst();
        first.completeRequest(1002, 0);
        receiveSnapshot(1000, 1002);
        finishTrial();

        assertThat(intervals).containsExactly("3/7", "1/0");
    }

    @Test
    void originFollowsAReceiverWhoseClockIsSlower() {
        IntervalClock clock = new IntervalClock();
        clock.start(Units.SECOND_NS, Units.UNLIMITED);
        // At 100 ppm the clocks are 2 s apart after 20,000 intervals.
        for (long count = 1; count <= 20_000; count++) {
            clock.addSnapshot(count * Units.SECOND_NS, count * 1_000_100_000);
        }

        assertThat(clock.getIndex(20_002_500 * MS)).isEqualTo(20_000);
    }
}
