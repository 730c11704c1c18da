package perftest.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.DeliveryCounts;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.Samples;
import perftest.spec.Column;
import perftest.text.Units;

class DisturbancesTest {
    @ParameterizedTest
    @CsvSource({"--rate 100k,17,5700,true", "--rate 100k,2,5700,false", "--rate 100k,17,1,false", "'',17,5700,false"})
    void lostCpuTimeIsReportedIfItExplainsTheTail(String options, long lostMs, long tailUs, boolean expected) {
        Metrics server = new Metrics(Map.of(Metric.RUN_DELAY_NS, lostMs * Units.MILLISECOND_NS));
        Measurement measurement = Measurements.createUniform(
                new DeliveryCounts(100_000, 100_000, 0, 0),
                Units.SECOND_NS,
                260,
                new PeerMetrics(Metrics.NONE, server, false));
        Histogram tail = new Histogram(Samples.SIGNIFICANT_DIGITS);
        tail.recordValueWithCount(1000 * tailUs, 1500);
        measurement.samples().add(new Samples.Part(tail, 1000 * tailUs, 1));
        String warnings = Measurements.createResult(List.of(), "-x shm -t tag_lat " + options, measurement)
                .text(Column.NOTES);
        assertThat(warnings).matches(expected ? "the server's .* preempted .* for 17 ms .* 99th percentile; .*" : "");
    }
}
