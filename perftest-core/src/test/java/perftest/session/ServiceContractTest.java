package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.TestSpec;
import perftest.spec.TlsProvider;

/** The transport contract over many connections, per-request connections, and TLS. */
class ServiceContractTest extends MatrixContract {
    Stream<String> deliversOverManyConnectionsAndTls() {
        List<String> stacks = Stream.concat(IO_PATHS.stream(), Stream.of("-E sleep", "--tls-provider jdk"))
                .toList();
        return selectCases(
                CaseMatrix.of(stacks)
                        .cross(List.of("", "--tls -E sleep"))
                        .filter(options -> options.startsWith("--io") || !options.contains("--tls "))
                        .cross(List.of(
                                "-t tag_lat -V -s 200 --reply-size 16K --connections 7 -T 2",
                                "-t stream_lat -V -s 300K -n 9 --connections 3 --reverse",
                                "-t tag_lat -s 0 --rate 20k --connections 5",
                                "-t tag_bw -V -s 1001 -n 3000 --connections 9 --bidir",
                                "-t tag_bw -V -s 3M -n 5 --connections 2",
                                "-t stream_bw --bitrate 50M --connections 4",
                                "-t connect_lat -V -n 9 -T 2 --reply-size 300K",
                                "-t connect_lat -n 9 --rate 1k",
                                "-t tag_bw -V -s 300K -n 40 --connections 3 --fresh -m heap",
                                "-t tag_lat -V -s 200 --reply-size 16K --connections 7 --fresh -m host,heap",
                                "-t connect_lat -V -n 9 --reply-size 300K --fresh -m heap",
                                "-t tag_bw -V --size-mix 0:5,99:4,70K:1 -n 700 --connections 9 -T 2",
                                "-t tag_lat -V --size-mix 1:1,9000:1 --reply-size 300 -u 5 --fresh --connections 3 --reverse",
                                "-t connect_lat -V --size-mix 1:2,300K:1 -n 9 -T 2",
                                "-t tag_bw -V --size-mix 64:5,20K:2 --tls",
                                "-t tag_lat -V -s 3,5000 --bidir --tls",
                                "-t tag_bw -V -s 3000 -n 500 --tls",
                                "-t get_bw -V -s 3M -n 5 --tls")),
                SOCKET_TRANSPORTS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-x tcp", "-x uds -E poll", "--io nio"})
    void reportsTheBottleneckOfManyConnections(String options) {
        // A sender that other processes delay can miss its rate, which is then correctly not reported as the limit.
        Stream<Result> results = Stream.generate(() -> builtIn.client
                .runAll(new TestSpec(
                        TestPlan.parse("-t tag_bw -w 0 --duration 1s --bitrate 5M --connections 4 " + options)
                                .settings()))
                .getFirst());

        assertThat(results.limit(3)
                        .filter(result -> result.text(Column.LIMITED_BY).equals("pacing"))
                        .findFirst())
                .hasValueSatisfying(
                        result -> assertThat(result.has(Column.CWND_BYTES)).isFalse());
    }

    @ParameterizedTest
    @MethodSource
    void deliversOverManyConnectionsAndTls(String options) {
        FlowPlan flow = parseSpec(options).getPrimaryFlow();
        Result result = assertContract(options);

        assertThat(result.columns())
                .containsEntry(Column.CONNECTIONS, (long) flow.connections().count());
        assertThat(result.has(Column.CONNECTION_MIN_PERCENT)).isEqualTo(flow.isMultiplexed());
        assertThat(result.text(Column.TLS))
                .matches(
                        flow.socket().tls() == null
                                ? ""
                                : flow.socket().tls() == TlsProvider.JDK ? "TLS_\\w+ jdk" : "TLS_\\w+ boringssl");
    }
}
