package perftest.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.plan.Arrivals;
import perftest.spec.ArrivalProcess;

class PacerTest {
    private static final long PERIOD_NS = 100_000;

    private record Departure(long nowNs, int group) {}

    /** Simulates a sender whose calls each take {@code callNs}, and that stalls for {@code stallNs} after call 100. */
    private static List<Departure> simulateSender(int messageCount, long callNs, long stallNs) {
        return simulateSender(Arrivals.EVEN, messageCount, callNs, stallNs);
    }

    private static List<Departure> simulateSender(Arrivals arrivals, int messageCount, long callNs, long stallNs) {
        Pacer pacer = new Pacer(false);
        pacer.start(new DueTimes(arrivals, 0, PERIOD_NS, messageCount, 1));
        List<Departure> departures = new ArrayList<>();
        long nowNs = 0;
        for (int sent = 0; sent < messageCount; ) {
            nowNs += (long) Math.ceil(Math.max(0, pacer.getDelayNs(nowNs)));
            int group = pacer.acquire(nowNs, Math.min(32, messageCount - sent));
            departures.add(new Departure(nowNs, group));
            sent += group;
            nowNs += callNs + (departures.size() == 100 ? stallNs : 0);
        }
        return departures;
    }

    @Test
    void sendsSinglyOnSchedule() {
        assertThat(simulateSender(1000, 2000, 0))
                .isEqualTo(LongStream.rangeClosed(1, 1000)
                        .mapToObj(number -> new Departure(number * PERIOD_NS, 1))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(longs = {150_000, 4_000_000, 40_000_000})
    void recoversFromStallWithoutOverflowingSmallQueue(long stallNs) {
        List<Departure> departures = simulateSender(10_000, 2000, stallNs);

        // The link utilization is 40%.
        double queued = 0;
        for (int i = 1; i < departures.size(); i++) {
            queued = Math.max(0, queued - (departures.get(i).nowNs - departures.get(i - 1).nowNs) / (0.4 * PERIOD_NS))
                    + departures.get(i).group;
            assertThat(queued).isLessThan(4);
        }
        assertThat(departures.get(departures.size() - 1).nowNs).isEqualTo(10_000 * PERIOD_NS);
    }

    @Test
    void recoversFromOutageAt120PercentOfRate() {
        List<Departure> departures = simulateSender(30_000, 2000, 2_000_000_000);
        assertThat(departures.getLast().nowNs - departures.get(departures.size() - 12_001).nowNs)
                .isCloseTo(10_000 * PERIOD_NS, withinPercentage(0.1));
    }

    @Test
    void sendsEachBurstOnScheduleInWholeWindows() {
        long callNs = 10 * PERIOD_NS;
        List<Departure> departures = simulateSender(new Arrivals(ArrivalProcess.UNIFORM, 100), 10_000, callNs, 0);

        assertThat(departures)
                .isEqualTo(IntStream.range(0, 400)
                        .mapToObj(call -> new Departure(
                                (call / 4 + 1) * 100 * PERIOD_NS + call % 4 * callNs, call % 4 == 3 ? 4 : 32))
                        .toList());
    }

    @Test
    void poissonMessagesAreDelayedOnlyByEarlierCalls() {
        Arrivals poisson = new Arrivals(ArrivalProcess.POISSON, 1);
        long callNs = PERIOD_NS / 4;
        DueTimes dueTimes = new DueTimes(poisson, 0, PERIOD_NS, 20_000, 1);
        long sentCount = 0;
        long idleAtNs = 0;
        for (Departure departure : simulateSender(poisson, 20_000, callNs, 0)) {
            assertThat(departure.nowNs).isCloseTo(Math.max(idleAtNs, dueTimes.getDueNs(sentCount)), within(1L));
            sentCount += departure.group;
            assertThat(dueTimes.getDueNs(sentCount - 1)).isLessThanOrEqualTo(departure.nowNs);
            idleAtNs = departure.nowNs + callNs;
        }
    }

    @Test
    void batchesNoMoreThanRateRequires() {
        List<Departure> departures = simulateSender(10_000, 5 * PERIOD_NS, 0);

        assertThat(departures).allMatch(departure -> departure.group <= 6);
        assertThat(departures.get(departures.size() - 1).nowNs).isCloseTo(10_000 * PERIOD_NS, withinPercentage(0.1));
    }
}
