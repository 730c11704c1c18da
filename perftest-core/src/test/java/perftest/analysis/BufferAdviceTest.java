package perftest.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.DeliveryCounts;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.text.Units;

/** A buffer option is advised only where it can enlarge the buffer. Every buffer here is 1 MiB. */
class BufferAdviceTest {
    private static Conditions createConditions(String maxBytes) {
        Metrics buffers = new Metrics(Map.of(Metric.SNDBUF, Units.MIB, Metric.RCVBUF, Units.MIB));
        return new Conditions(
                Map.of(),
                Map.of(),
                Map.of("client_max_sndbuf", maxBytes, "server_max_rcvbuf", maxBytes),
                new PeerMetrics(buffers, buffers, false),
                false,
                List.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''         | 212992   | raise net.ipv4.tcp_%2$s on the %3$s
            ''         | ''       | raise net.ipv4.tcp_%2$s on the %3$s
            ''         | 16777216 | raise net.ipv4.tcp_%2$s on the %3$s, or set %1$s above 1 MiB
            %s 32M     | 1048576  | omit %1$s, or raise both it and net.core.%2$s_max on the %3$s
            %s 1M      | 16777216 | raise %1$s, or omit it to let the %3$s autotune the buffer
            """)
    void tcpRemedyDependsOnTheSettableSize(String options, String maxBytes, String expected) {
        FlowPlan receiving =
                TestPlan.parse("-t tag_bw " + options.formatted("--rcvbuf")).getPrimaryFlow();
        FlowPlan sending =
                TestPlan.parse("-t tag_bw " + options.formatted("--sndbuf")).getPrimaryFlow();

        assertThat(new BufferAdvice(receiving, createConditions(maxBytes)).getTcpReceiveRemedy())
                .isEqualTo(expected.formatted("--rcvbuf", "rmem", "server"));
        assertThat(new BufferAdvice(sending, createConditions(maxBytes)).getTcpSendRemedy())
                .isEqualTo(expected.formatted("--sndbuf", "wmem", "client"));
    }

    @ParameterizedTest
    @CsvSource({
        "500,1048576,RECEIVE_BUFFER,raise net.core.rmem_max on the server",
        "500,16777216,RECEIVE_BUFFER,set --rcvbuf above 1 MiB",
        "10,1048576,RECEIVER_CPU,raise net.core.rmem_max on the server"
    })
    void socketDropsAreAttributedToTheReceiver(long waitedMs, String maxBytes, Bottleneck.Cause cause, String remedy) {
        Metrics receiver = new Metrics(Map.of(
                Metric.WAITED_NS, waitedMs * Units.MILLISECOND_NS,
                Metric.SOCKET_DROPS, 400L,
                Metric.RECEIVES, 600L,
                Metric.DATAGRAMS_RECEIVED, 600L));
        Measurement measurement = Measurements.createUniform(
                new DeliveryCounts(1000, 600, 0, 0),
                Units.SECOND_NS,
                1000,
                new PeerMetrics(new Metrics(Map.of(Metric.WAITED_NS, 0L)), receiver, false));

        Bottleneck limit = Bottleneck.of(
                        TestPlan.parse("-t tag_bw -x udp").getPrimaryFlow(), measurement, createConditions(maxBytes))
                .orElseThrow();

        assertThat(limit.cause()).isEqualTo(cause);
        assertThat(limit.evidence()).contains("dropped 40%", remedy);
    }
}
