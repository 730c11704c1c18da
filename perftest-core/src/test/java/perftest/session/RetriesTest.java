package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.analysis.Conditions;
import perftest.analysis.CpuPlacement;
import perftest.analysis.Measurements;
import perftest.analysis.TrialSource;
import perftest.measure.DeliveryCounts;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.text.Units;

/** Each trial takes a second of a mock clock, and its latency in microseconds is its number in the run. */
class RetriesTest {
    private long nowNs;
    private int trialCount;
    private int stopAtTrial = Integer.MAX_VALUE;
    private boolean isRestored = true;
    private long spareNs = Units.UNLIMITED;
    private final TestRunner runner = new TestRunner(
            Map.of(), RunContext.of(() -> trialCount >= stopAtTrial).withClock(() -> nowNs));

    /** @param script a letter for each of the run's trials: j if the JIT compiles, m if the CPUs move, f if it fails, else a dot */
    private Result run(String options, String script) {
        TrialSource source = new TrialSource() {
            @Override
            public List<Measurement> runTrial() {
                nowNs += Units.SECOND_NS;
                if (script.charAt(trialCount) == 'f') {
                    throw new Failure("message 7 arrived damaged");
                }
                Metrics usage = new Metrics(Map.of(Metric.COMPILE_MS, script.charAt(trialCount++) == 'j' ? 500L : 0L));
                long latencyNs = 1000L * trialCount;
                return List.of(Measurements.createUniform(
                        new DeliveryCounts(100, 100, 0, 0),
                        100 * latencyNs,
                        latencyNs,
                        new PeerMetrics(Metrics.NONE, usage, false)));
            }

            @Override
            public long getSpareNs() {
                return spareNs;
            }

            @Override
            public Optional<CpuPlacement> getPlacement() {
                return Optional.of(
                        new CpuPlacement(40, 44, script.charAt(trialCount - 1) == 'm' ? 180 : 38, () -> isRestored));
            }

            @Override
            public List<Conditions> finish() {
                return List.of(Measurements.DEFAULT_CONDITIONS);
            }

            @Override
            public void close() {}
        };
        TestPlan testPlan = TestPlan.parse("-x shm -t get " + options);
        return runner.run(new PlannedTest(List.of(), testPlan), () -> source)
                .results()
                .getFirst();
    }

    @ParameterizedTest
    @CsvSource({
        "'',.,1,1,''",
        "'',j.,2,2,''",
        "'',m.,2,2,''",
        "'',jj,2,2,jit",
        "'',mm,2,2,placement",
        "--retries 3,jjj.,4,4,''",
        "--retries 2,mmm,3,3,placement",
        "--retries 0,j,1,1,jit",
        "--retries 0,m,1,1,placement",
        "-w 0,j,1,1,jit",
        "--trials 2,.j.,3,2,''"
    })
    void disturbedTrialIsReplacedOrMarked(String options, String script, long attempts, double meanUs, String mark) {
        Result result = run(options, script);
        assertThat(result.columns())
                .containsEntry(Column.ATTEMPTS, attempts)
                .containsEntry(Column.MEAN_US, meanUs)
                .containsEntry(Column.PARTIAL, "no");
        assertThat(result.text(Column.DISTURBED)).isEqualTo(mark);
        assertThat(result.text(Column.NOTES).contains("JIT")).isEqualTo(mark.equals("jit"));
    }

    @Test
    void retriesAtMostDoubleARunAndMayUseTheTimeOfEarlierTests() {
        String script = ".." + "j".repeat(18);
        long[] attempts = new long[6];
        for (int test = 0; test < attempts.length; test++) {
            attempts[test] = (long) run("", script).number(Column.ATTEMPTS);
        }
        assertThat(attempts).containsExactly(1, 1, 4, 2, 2, 2);
        assertThat(nowNs).isEqualTo(2 * attempts.length * Units.SECOND_NS);
    }

    @Test
    void placementThatDoesNotReturnIsNotMeasuredAgain() {
        isRestored = false;
        assertThat(run("", "m").columns())
                .containsEntry(Column.ATTEMPTS, 1L)
                .containsEntry(Column.DISTURBED, "placement")
                .containsEntry(Column.CORE_DISTANCE_NS, 112L);
    }

    @ParameterizedTest
    @CsvSource({"j", "m"})
    void testWithNoSpareTimeIsNotRetried(String script) {
        spareNs = 0;
        assertThat(run("--retries 5", script).columns()).containsEntry(Column.ATTEMPTS, 1L);
    }

    @ParameterizedTest
    @CsvSource({"j.", "m."})
    void interruptedRetryKeepsTheEarlierAttempt(String script) {
        stopAtTrial = 2;
        assertThat(run("", script).columns()).containsEntry(Column.MEAN_US, 1.0).containsKey(Column.DISTURBED);
    }

    @ParameterizedTest
    @CsvSource({"jf", "mf"})
    void failureOfARetryFailsTheTest(String script) {
        assertThat(run("", script).text(Column.REASON)).isEqualTo("message 7 arrived damaged");
    }

    @Test
    void interruptedTestIsPartialAndHasNoVerdict() {
        stopAtTrial = 1;
        assertThat(run("--require 'mean_us<5'", ".").columns())
                .containsEntry(Column.PARTIAL, "yes")
                .doesNotContainKey(Column.VERDICT);
    }
}
