package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;

/** Each value of {@code limited_by}, caused on purpose, and the metrics behind it. */
@Isolated
class BottlenecksIT extends RigTestBase {
    private Result runStream(String path, String options) {
        startRig(path);
        TestProcess client = startNearClient(
                        Rig.FAR_ON_PATH, "-t tag_bw -s 8K --duration 1500ms --interval 500ms " + options)
                .assertExitCode(0);
        Result result = readResults("run.json").getFirst();
        if (!result.text(Column.LIMITED_BY).equals("pacing")) {
            assertThat(client.getStderr()).contains(result.text(Column.LIMIT_EVIDENCE));
        }
        return result;
    }

    @ParameterizedTest
    @CsvSource({
        "rate=20mbit queue=200000 congestion=cubic,,path,queueing raises the RTT",
        "rtt=40 loss=2 congestion=reno,,loss,was retransmitted with no queueing delay",
        "rtt=60 congestion=reno,--rcvbuf 32K,receive-window,let the server autotune",
        "rtt=60 congestion=reno,--rcvbuf 32K --reverse -T 2,receive-window,let the client autotune",
        "rtt=60 congestion=reno,--sndbuf 32K,send-buffer,raise --sndbuf",
        "rtt=60 congestion=reno,--rcvbuf 32K --connections 3,receive-window,let the server autotune",
        "rate=20mbit queue=200000 congestion=cubic,--connections 3,path,queueing raises the RTT",
        "rate=10mbit queue=100000,-x udp -s 1200 --bitrate 20M,path,dropped the other"
    })
    void pathBottleneckIsIdentified(String path, String options, String expectedCause, String evidence) {
        Result result = runStream(path, options == null ? "" : options);

        assertThat(result.columns()).as(result.toString()).containsEntry(Column.LIMITED_BY, expectedCause);
        assertThat(result.text(Column.LIMIT_EVIDENCE)).contains(evidence);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-t tag_bw", "-t get_bw", "-t tag_bw --reverse -T 2"})
    void tcpStateMatchesThePathInEveryInterval(String options) {
        Result result = runStream("rate=20mbit rtt=30 queue=100000 congestion=reno", options + " --duration 3s");

        assertThat(result.number(Column.TCP_MIN_RTT_US)).isBetween(30_000.0, 60_000.0);
        assertThat(result.intervals()).hasSizeGreaterThan(1).allSatisfy(interval -> {
            assertThat(interval.number(Column.TCP_RTT_US)).isBetween(30_000.0, 200_000.0);
            assertThat(interval.number(Column.CWND_BYTES)).isGreaterThan(30_000);
            assertThat(interval.number(Column.RETRANSMIT_PERCENT)).isBetween(0.0, 50.0);
            assertThat(interval.number(Column.PATH_MTU)).isEqualTo(1500);
        });
        assertThat(result.number(Column.SERVER_CPU_PERCENT))
                .isBetween(0.0, 110.0 * Runtime.getRuntime().availableProcessors());
    }

    @ParameterizedTest
    @CsvSource({
        "-s 64 -O 1,sender-cpu",
        "-s 64K -V --connections 3,receiver-cpu",
        "-s 64K -r recv_data -t stream_bw -V,receiver-cpu",
        "-s 8K --bitrate 20M,pacing",
        "-x udp --bitrate 20M --reverse,pacing"
    })
    void hostBottleneckIsIdentified(String options, String expectedCause) {
        rig = new Rig(this, "");
        // A server that only interprets its code is many times slower than its client.
        String java = expectedCause.equals("receiver-cpu") ? "env PERFTEST_JAVA_OPTS=-Xint " : "";
        rig.startOn(rig.far, java + "perftest").awaitPort();

        rig.startOn(
                        rig.near,
                        "perftest " + Rig.FAR_ON_WIRE
                                + " -t tag_bw -w 0 --warmup-time 200ms --duration 700ms --json run.json " + options)
                .assertExitCode(0);

        Result result = readResults("run.json").getFirst();
        assertThat(result.columns()).as(result.toString()).containsEntry(Column.LIMITED_BY, expectedCause);
    }
}
