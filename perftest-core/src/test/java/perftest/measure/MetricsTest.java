package perftest.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static final Metrics START =
            new Metrics(Map.of(Metric.CPU_NS, 1000L, Metric.MIN_RTT_US, 50L, Metric.RTT_US, 100L, Metric.SAMPLES, 1L));
    private static final Metrics END = new Metrics(Map.of(
            Metric.CPU_NS, 1009L, Metric.MIN_RTT_US, 40L, Metric.RTT_US, 700L, Metric.SAMPLES, 3L, Metric.GC_MS, 7L));

    @Test
    void sinceSubtractsCountersAndKeepsTheLaterGauge() {
        Metrics period = END.since(START);

        assertThat(period.get(Metric.CPU_NS)).isEqualTo(9);
        assertThat(period.get(Metric.MIN_RTT_US)).isEqualTo(40);
        assertThat(period.getMean(Metric.RTT_US, Metric.SAMPLES, MetricUnit.NANOSECONDS))
                .isEqualTo(300_000);
        assertThat(period.has(Metric.GC_MS)).isFalse();
    }

    @Test
    void plusAppliesTheMergeRuleAndIgnoresAnAbsentValue() {
        assertThat(START.plus(END).values())
                .containsEntry(Metric.CPU_NS, 2009L)
                .containsEntry(Metric.MIN_RTT_US, 40L)
                .containsEntry(Metric.GC_MS, 7L);
        assertThat(Metrics.NONE.plus(END)).isEqualTo(END);
    }

    @Test
    void getConvertsOnlyBetweenTimeUnits() {
        assertThat(END.get(Metric.CPU_NS, MetricUnit.MICROSECONDS)).isEqualTo(1.009);
        assertThat(END.get(Metric.GC_MS, MetricUnit.NANOSECONDS)).isEqualTo(7e6);
        assertThat(END.get(Metric.STEAL_NS, MetricUnit.MICROSECONDS)).isNaN();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> END.get(Metric.CPU_NS, MetricUnit.BYTES))
                .withMessage("cannot convert NANOSECONDS to BYTES");
    }
}
