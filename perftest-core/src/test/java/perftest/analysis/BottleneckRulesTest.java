package perftest.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.DeliveryCounts;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.plan.TestPlan;
import perftest.text.Units;

/** Each case overrides the metrics of a one-second stream of 1,000 messages, in which both ends wait half of the time. */
class BottleneckRulesTest {
    private static final String IDLE = "WAITED_NS=500000000 ";
    private static final String TCP_SENDER = IDLE
            + "SAMPLES=1 RTT_US=10000 MIN_RTT_US=10000 BUSY_US=1000000 SENT_BYTES=1000 RETRANSMITTED_BYTES=0 CWND_BYTES=65536"
            + " RECEIVE_WINDOW_BYTES=1000000 RECEIVE_WINDOW_LIMITED_US=0 SEND_BUFFER_LIMITED_US=0 HAS_UNSENT=1 ";
    private static final String UDP_RECEIVER =
            IDLE + "SOCKET_DROPS=0 RECEIVES=1 DATAGRAMS_RECEIVED=1 JITTER_NS=1000 JITTER_SAMPLES=1 ";

    private static Metrics parseMetrics(String assignments) {
        Map<Metric, Long> values = new EnumMap<>(Metric.class);
        for (String assignment : assignments.split(" ")) {
            String[] fields = assignment.split("=");
            values.put(Metric.valueOf(fields[0]), Long.parseLong(fields[1]));
        }
        return new Metrics(values);
    }

    private static String findCause(
            String options, long receivedCount, String sender, String receiver, String congestion) {
        return Bottleneck.of(
                        TestPlan.parse("-t tag_bw -s 1000 " + options).getPrimaryFlow(),
                        Measurements.createUniform(
                                new DeliveryCounts(1000, receivedCount, 0, 0),
                                Units.SECOND_NS,
                                1000,
                                new PeerMetrics(parseMetrics(sender), parseMetrics(receiver), false)),
                        Measurements.DEFAULT_CONDITIONS.withFacts(Map.of("client_congestion", congestion)))
                .map(bottleneck -> bottleneck.cause().getKey())
                .orElse("none");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            none           | cubic | ''                                            | ''
            sender-cpu     | cubic | WAITED_NS=0                                   | ''
            none           | cubic | WAITED_NS=0 RTT_US=20000                      | ''
            none           | cubic | WAITED_NS=200000000 RTT_US=20000              | ''
            receiver-cpu   | cubic | ''                                            | WAITED_NS=0
            receiver-cpu   | cubic | WAITED_NS=0 RECEIVE_WINDOW_LIMITED_US=500000  | WAITED_NS=0
            path           | cubic | RTT_US=20000                                  | ''
            none           | cubic | RTT_US=15000 RECEIVE_WINDOW_LIMITED_US=500000 | ''
            receive-window | cubic | RECEIVE_WINDOW_LIMITED_US=500000              | ''
            receive-window | bbr   | RECEIVE_WINDOW_BYTES=10000                    | ''
            send-buffer    | cubic | SEND_BUFFER_LIMITED_US=500000                 | ''
            send-buffer    | cubic | SEND_BUFFER_FULL=1                            | ''
            path           | bbr2  | ''                                            | ''
            none           | bbr   | HAS_UNSENT=0                                  | ''
            loss           | cubic | RETRANSMITTED_BYTES=10                        | ''
            none           | bbr   | RETRANSMITTED_BYTES=10                        | ''
            loss           | bbr   | RETRANSMITTED_BYTES=200                       | ''
            """)
    void identifiesTheTcpBottleneck(String expected, String congestion, String sender, String receiver) {
        assertThat(findCause("-x tcp", 1000, TCP_SENDER + sender, IDLE + receiver, congestion))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pacing         | --rate 1000 | 1000 | ''
            none           | --rate 2000 | 1000 | ''
            path           | --rate 2000 | 1000 | DELAY_GROWTH_NS=5000000
            path           | --rate 1000 | 900  | DELAY_GROWTH_NS=5000000
            loss           | --rate 1000 | 900  | ''
            none           | --rate 1000 | 900  | RECEIVES=0
            receive-buffer | --rate 1000 | 900  | SOCKET_DROPS=100
            receiver-cpu   | --rate 1000 | 900  | SOCKET_DROPS=100 WAITED_NS=0
            """)
    void identifiesTheUdpBottleneck(String expected, String options, long receivedCount, String receiver) {
        assertThat(findCause("-x udp " + options, receivedCount, IDLE, UDP_RECEIVER + receiver, ""))
                .isEqualTo(expected);
    }
}
