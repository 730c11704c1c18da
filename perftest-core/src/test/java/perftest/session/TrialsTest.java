package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import perftest.analysis.Conditions;
import perftest.analysis.Measurements;
import perftest.analysis.RetryBudget;
import perftest.analysis.TrialSource;
import perftest.measure.Measurement;
import perftest.measure.TrialVerdict;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.result.Observer;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.text.Units;

class TrialsTest {
    private final List<TrialVerdict> verdicts = new ArrayList<>();
    private long nowNs;
    private int trialCount;

    /** Each trial takes 100 ms of the mock clock. {@code latencyNs} maps a trial's number to its latency. */
    private Result run(String options, LongUnaryOperator latencyNs) {
        TestPlan testPlan = TestPlan.parse(options);
        Observer listener = new Observer() {
            @Override
            public void onTrial(int number, Column metric, double value, TrialVerdict verdict) {
                verdicts.add(verdict);
            }
        };
        TrialSource source = new TrialSource() {
            @Override
            public List<Measurement> runTrial() {
                nowNs += 100 * Units.MILLISECOND_NS;
                long nanos = latencyNs.applyAsLong(++trialCount);
                return List.of(Measurements.createUniform(nanos == 0 ? 0 : 100, 100 * nanos, nanos));
            }

            @Override
            public List<Conditions> finish() {
                return List.of(Measurements.DEFAULT_CONDITIONS);
            }

            @Override
            public void close() {}
        };
        return new Trials(
                        testPlan,
                        RunContext.DEFAULT.withListener(listener).withClock(() -> nowNs),
                        new RetryBudget(() -> nowNs),
                        0)
                .measure(new PlannedTest(List.of(), testPlan), Map.of(), source)
                .get(0);
    }

    @Test
    void steadyTestStopsAtFiveSecondsAndReportsItsSecondHalf() {
        Result result = run("-t get --trials auto", trial -> trial <= 25 ? 9000 : 1000);

        assertThat(trialCount).isEqualTo(50);
        assertThat(result.number(Column.TRIALS)).isEqualTo(25);
        assertThat(result.number(Column.MAX_US)).isEqualTo(1);
    }

    @Test
    void atLeastTenTrialsRun() {
        run("-t get --trials auto --steady-time 1ms", trial -> 1000);

        assertThat(trialCount).isEqualTo(10);
    }

    @Test
    void madTargetIncreasesUntilItIsMet() {
        // A MAD of 0.305% is first within 0.1% + 21 * 0.01%.
        run("-t get --trials auto", trial -> 1_000_000 + 3050 * (trial % 3 - 1));

        assertThat(trialCount).isEqualTo(50 + 21);
        assertThat(verdicts.get(70).targetPercent()).isCloseTo(0.31, within(1e-9));
    }

    @Test
    void noisyTestStopsAtTheLimitWithAWarning() {
        Result result = run("-t get --trials auto", trial -> 1000 + 100 * (trial % 3));

        assertThat(trialCount).isEqualTo(450);
        assertThat(verdicts.get(449).targetPercent()).isEqualTo(3);
        assertThat(result.getWarnings()).anyMatch(note -> note.startsWith("not steady after 45s"));
    }

    @Test
    void trialWithoutMessagesFails() {
        assertThatThrownBy(() -> run("-t get", trial -> 0))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("no message arrived");
    }
}
