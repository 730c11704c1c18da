package perftest.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.text.Units.MILLISECOND_NS;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.plan.WarmUpPlanner;
import perftest.text.Units;

class WarmUpRulesTest {
    private static final FlowPlan STREAM = TestPlan.parse("-t tag_bw").getPrimaryFlow();

    /** Rounds of 4 ms. */
    private static int countRoundsUntilReady(boolean wasWarm, long iterationNs, IntPredicate compiling) {
        WarmUpPolicy policy = new WarmUpPolicy(wasWarm, false);
        int rounds = 0;
        while (!policy.isReady()) {
            rounds++;
            long bursts = 4 * MILLISECOND_NS / Math.max(20_000, iterationNs);
            policy.addRound(rounds * 4 * MILLISECOND_NS, bursts, bursts, iterationNs, compiling.test(rounds));
        }
        return rounds;
    }

    @Test
    void coldCodeNeedsMinBurstsAndThenIdleRounds() {
        assertThat(countRoundsUntilReady(false, 1000, round -> false)).isEqualTo(3 + 4);
        assertThat(countRoundsUntilReady(false, 400_000, round -> false)).isEqualTo(60 + 6);
    }

    @Test
    void consecutiveCompilationsResetIdleRounds() {
        assertThat(countRoundsUntilReady(false, 1000, round -> round == 6 || round == 7))
                .isEqualTo(7 + 4);
        assertThat(countRoundsUntilReady(false, 1000, round -> round <= 200)).isEqualTo(200 + 20);
    }

    @Test
    void isolatedCompilationAddsOneRound() {
        assertThat(countRoundsUntilReady(false, 1000, round -> round == 7)).isEqualTo(3 + 4 + 1);
    }

    @Test
    void warmCodeAndSlowPathsNeedFewRounds() {
        assertThat(countRoundsUntilReady(true, 1000, round -> false)).isEqualTo(1);
        assertThat(countRoundsUntilReady(false, 4 * MILLISECOND_NS, round -> false))
                .isEqualTo(4 + 4);
    }

    @Test
    void continuousCompilationTimesOut() {
        assertThat(countRoundsUntilReady(false, 1000, round -> true)).isEqualTo(750);
        assertThat(countRoundsUntilReady(true, 1000, round -> true)).isEqualTo(25);
    }

    @ParameterizedTest
    @CsvSource({
        "TRIAL,1000,6144",
        "TRIAL,100000,48",
        "TRIAL,10000000,4",
        "FULL_WARM_UP,100000,24",
        "JIT_WARM_UP,100000,1"
    })
    void burstIsWholeWindowsUnlessWindowIsTooSlow(Round.Purpose purpose, long iterationNs, int expectedSize) {
        Round round = Round.createWarmUp(STREAM, purpose, 1, purpose == Round.Purpose.TRIAL ? 10 * Units.SECOND_NS : 1);
        BurstSize burst = new BurstSize(24);
        for (int i = 0; i < 30; i++) {
            burst.addBurst(burst.getNextCount(), burst.getNextCount() * iterationNs, round);
        }

        assertThat(burst.getNextCount()).isEqualTo(expectedSize);
    }

    @Test
    void pacedThreadsAreStaggeredEvenly() {
        FlowPlan flow = TestPlan.parse("--rate 1k -T 4").getPrimaryFlow();
        Round round = Round.createTrial(flow, Units.SECOND_NS, Units.SECOND_NS);

        assertThat(IntStream.range(0, 4)
                        .mapToObj(
                                thread -> round.createDueTimes(flow, thread, 0).getDueNs(0)))
                .containsExactly(1_000_000L, 2_000_000L, 3_000_000L, 4_000_000L);
    }

    @Test
    void burstsStartAtOnceInTurnAndFillWholeGaps() {
        FlowPlan flow = TestPlan.parse("--rate 1k --burst 100 -T 2").getPrimaryFlow();
        Round round = Round.createTrial(flow, 500 * Units.MILLISECOND_NS, Units.SECOND_NS);

        assertThat(round.iterations()).isEqualTo(200);
        assertThat(IntStream.range(0, 2)
                        .mapToObj(
                                thread -> round.createDueTimes(flow, thread, 0).getDueNs(0)))
                .containsExactly(1_000_000L, 101_000_000L);
        assertThat(round.createDueTimes(flow, 0, 0).getEndNs(200)).isEqualTo(400 * Units.MILLISECOND_NS);
    }

    @Test
    void onlyALargeMessageWarmsUpAtASmallerSize() {
        assertThat(WarmUpPlanner.of(TestPlan.parse("-t get_bw -s 5M -w 1M -V"))
                        .orElseThrow()
                        .getResolvedOptions())
                .containsEntry("test", "get_bw")
                .containsEntry("size", "524288")
                .containsEntry("warmup", "1")
                .containsEntry("verify", "on");
        assertThat(WarmUpPlanner.of(TestPlan.parse("-s 1M"))).isEmpty();
        assertThat(WarmUpPlanner.of(TestPlan.parse("-s 5M -w 0"))).isEmpty();
    }
}
