package perftest.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.plan.Arrivals;
import perftest.spec.ArrivalProcess;
import perftest.text.Units;

class DueTimesTest {
    private static final long PERIOD_NS = 1_000_000;
    private static final Arrivals POISSON = new Arrivals(ArrivalProcess.POISSON, 1);

    private static long[] listDueTimes(DueTimes dueTimes, int count) {
        return LongStream.range(0, count).map(dueTimes::getDueNs).toArray();
    }

    @Test
    void burstsAreDueTogetherAndTheLastMayBeShort() {
        DueTimes dueTimes = new DueTimes(new Arrivals(ArrivalProcess.UNIFORM, 3), 1000, 10, 7, 0);

        assertThat(listDueTimes(dueTimes, 7)).containsExactly(1030, 1030, 1030, 1060, 1060, 1060, 1070);
    }

    @ParameterizedTest
    @CsvSource({"POISSON,1,1", "POISSON,1,5000", "POISSON,8,5000", "POISSON,7,5000", "POISSON,100,3", "UNIFORM,7,5000"})
    void plannedMessagesTakeExactlyAsManyPeriods(ArrivalProcess process, int burst, int count) {
        long[] times = listDueTimes(new DueTimes(new Arrivals(process, burst), 0, PERIOD_NS, count, 42), count);

        assertThat(times).isSorted();
        assertThat(times[count - 1]).isCloseTo(count * PERIOD_NS, within(1L));
        assertThat(Arrays.stream(times).distinct().count()).isEqualTo(Math.ceilDiv(count, burst));
    }

    /** A Kolmogorov-Smirnov test at a significance level of 0.1%, and the correlation of consecutive gaps. */
    @ParameterizedTest
    @ValueSource(longs = {1, 25_000, 50_001, Units.UNLIMITED})
    void poissonGapsAreExponentialAndIndependent(long plannedCount) {
        int count = 50_000;
        long[] times = listDueTimes(new DueTimes(POISSON, 0, PERIOD_NS, plannedCount, 7), count + 1);
        double[] gaps = IntStream.range(0, count)
                .mapToDouble(index -> (double) (times[index + 1] - times[index]) / PERIOD_NS)
                .toArray();
        double[] sorted = Arrays.stream(gaps).sorted().toArray();

        assertThat(IntStream.range(0, count)
                        .mapToDouble(index -> Math.abs(1 - Math.exp(-sorted[index]) - (double) index / count))
                        .max()
                        .orElseThrow())
                .isLessThan(1.95 / Math.sqrt(count));
        assertThat(IntStream.range(1, count)
                        .mapToDouble(index -> (gaps[index] - 1) * (gaps[index - 1] - 1))
                        .average()
                        .orElseThrow())
                .isCloseTo(0, within(4 / Math.sqrt(count)));
    }

    @Test
    void advancingTheFirstBurstMovesItsGapToTheEnd() {
        DueTimes dueTimes = new DueTimes(new Arrivals(ArrivalProcess.UNIFORM, 3), 1000, 10, 6, 0).withMaxFirstDelay(10);

        assertThat(listDueTimes(dueTimes, 6)).containsExactly(1010, 1010, 1010, 1040, 1040, 1040);
        assertThat(dueTimes.getEndNs(6)).isEqualTo(1060);
    }

    @Test
    void reorderedRepliesGetTheDueTimesOfTheirRequests() {
        DueTimes sent = new DueTimes(POISSON, 0, PERIOD_NS, 1000, 3);
        long[] expected = listDueTimes(sent, 1500);
        DueTimes answered = sent.copy();

        new Random(1)
                .ints(2000, 0, expected.length)
                .forEach(index -> assertThat(answered.getDueNs(index)).isCloseTo(expected[index], within(1L)));
    }

    @ParameterizedTest
    @CsvSource({"UNIFORM,1", "UNIFORM,6", "POISSON,1", "POISSON,6"})
    void countDueAgreesWithTheDueTimes(ArrivalProcess process, int burst) {
        DueTimes dueTimes = new DueTimes(new Arrivals(process, burst), 500, PERIOD_NS, 100, 5);
        long[] times = listDueTimes(dueTimes, 200);
        Random random = new Random(2);

        for (int i = 0; i < 500; i++) {
            int first = random.nextInt(120);
            long nowNs = random.nextLong(150 * PERIOD_NS);
            assertThat(dueTimes.countDue(first, nowNs, 20))
                    .isEqualTo(Arrays.stream(times, first, first + 20)
                            .filter(dueNs -> dueNs <= nowNs)
                            .count());
        }
    }
}
