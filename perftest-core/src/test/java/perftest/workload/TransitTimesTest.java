package perftest.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import perftest.measure.Metric;
import perftest.measure.Metrics;

class TransitTimesTest {
    @Test
    void oneLateDatagramIsNotDelayGrowth() {
        TransitTimes transits = new TransitTimes();
        IntStream.range(0, 1000).forEach(i -> transits.recordArrival(0, i == 999 ? 12_000_000 : 1000));

        assertThat(Metrics.readFrom(transits).get(Metric.DELAY_GROWTH_NS)).isZero();
    }

    @Test
    void jitterIsMeanTransitDifferenceDespiteClockOffset() {
        TransitTimes transits = new TransitTimes();
        long[] delaysNs = {1000, 4000, 2000, 2000, 8000};
        for (int i = 0; i < delaysNs.length; i++) {
            long departureNs = i * 1_500_000_000L;
            transits.recordArrival((int) departureNs, departureNs + delaysNs[i] - 987_654_321_012L);
        }

        Metrics metrics = Metrics.readFrom(transits);
        assertThat(metrics.getRatio(Metric.JITTER_NS, Metric.JITTER_SAMPLES)).isEqualTo((3000 + 2000 + 6000) / 4.0);
        assertThat(metrics.get(Metric.DELAY_GROWTH_NS)).isEqualTo(7000);
    }
}
