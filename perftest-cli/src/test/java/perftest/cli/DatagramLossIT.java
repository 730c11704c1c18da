package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.waitUntil;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;

/** Paced and lost datagrams, checked against the counters of the kernels on the path. */
@Isolated
class DatagramLossIT extends RigTestBase {
    @Test
    void pacedStreamAndItsWarmUpFitATenPacketQueue() {
        startRig("rate=5mbit queue=13000");

        assertThat(runNearClient(
                        Rig.FAR_ON_PATH, "-t tag_bw -x udp --bitrate 2M -n 250 --sweep direction=forward,reverse"))
                .allSatisfy(result -> {
                    assertThat(result.columns())
                            .containsEntry(Column.RECEIVED, 250L)
                            .containsEntry(Column.RECEIVER_DROPS, 0L)
                            .containsKey(Column.JITTER_US);
                    assertThat(result.number(Column.BANDWIDTH_MBIT_S)).isBetween(1.5, 2.001);
                });
        assertThat(rig.startOn(rig.router, "tc -s qdisc").assertExitCode(0).getStdout())
                .contains("dropped 0")
                .doesNotContainPattern("dropped [1-9]");
    }

    @Test
    void socketDropsAreDistinguishedFromPathLoss() {
        TestProcess server = startRig("");
        rig.addInputRule(rig.far, "udp length 1232 numgen inc mod 10 == 0 counter drop");
        TestProcess client = startNearClient(
                        Rig.FAR_ON_WIRE,
                        "-t tag_bw -x udp --bitrate 10M -n 2000 -w 0 -O 1 --rcvbuf 32K --interval 50ms")
                .awaitProgressRow();
        long pid = server.process.pid();

        startShell("kill -STOP " + pid + "; sleep 0.3; kill -CONT " + pid).assertExitCode(0);

        assertThat(client.assertExitCode(0).getStderr()).contains("the receiving socket dropped");
        Result result = readResults("run.json").getFirst();
        assertThat(result.number(Column.RECEIVER_DROPS)).isGreaterThan(100);
        // The socket also counts the queries that it dropped.
        assertThat(result.number(Column.LOST) - result.number(Column.RECEIVER_DROPS))
                .isBetween(readPacketCount(rig.far) - 20.0, (double) readPacketCount(rig.far));
    }

    /** The mix's datagrams have UDP lengths of 132 and 1232. */
    @Test
    void lossOfOneSizeOfAMixLowersTheBandwidthByItsBytes() {
        startRig("");
        rig.addInputRule(rig.far, "udp length 1232 counter drop");

        Result result = runNearClient(
                        Rig.FAR_ON_WIRE, "-t tag_bw -x udp --size-mix 100:3,1200:1 --rate 1k -n 200 -w 0 -O 1")
                .getFirst();

        assertThat(readPacketCount(rig.far)).isEqualTo(50);
        assertThat(result.columns()).containsEntry(Column.SIZE, 375L).containsEntry(Column.LOST, 50L);
        assertThat(result.number(Column.BANDWIDTH_MBIT_S) * 1e6 / Byte.SIZE * result.number(Column.ELAPSED_S))
                .isBetween(14_999.0, 15_001.0);
    }

    @Test
    void rateSearchFindsTheLinkRate() {
        startRig("rate=5mbit queue=50000");

        Result result = runNearClient(Rig.FAR_ON_PATH, "-t tag_bw -x udp --bitrate max --max-loss 1% --reverse")
                .getFirst();

        assertThat(result.number(Column.BANDWIDTH_MBIT_S)).isBetween(3.5, 5.1);
        assertThat(result.number(Column.LOST_PERCENT)).isLessThanOrEqualTo(1);
    }

    @Test
    void warmUpTimeSendsTrafficOutsideTheMeasurementWindow() {
        startRig("");
        rig.addInputRule(rig.far, "udp length 1232 counter");

        Result result = runNearClient(Rig.FAR_ON_WIRE, "-t tag_bw -x udp -s 1200 -O 1 --rate 100 -n 20 --warmup-time 2")
                .getFirst();

        assertThat(result.columns()).containsEntry(Column.SENT, 20L);
        assertThat(readPacketCount(rig.far)).isBetween(150L, 400L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.77.0.2", "fd77::2"})
    void lossEqualsTheFirewallsDrops(String host) {
        startRig("");
        // Only the test's own messages are this long.
        rig.addInputRule(rig.far, "udp length 332 numgen inc mod 10 == 0 drop");

        List<Result> results = runNearClient(host, "-x udp --interval 50ms -s 300 -n 50 -w 0 -O 1 -b types");

        assertThat(results.getFirst().number(Column.LOST)).isBetween(5.0, 7.0);
        assertThat(results.get(1).columns()).containsEntry(Column.LOST, 5L).containsEntry(Column.RECEIVED, 45L);
    }

    /** Takes the link down for 1 s, and checks that the test continues and counts the loss. */
    private Result runThroughOutage(String test) {
        startRig("");
        TestProcess client = startNearClient(
                        Rig.FAR_ON_WIRE, "-x udp --interval 50ms -w 0 --duration 10m --timeout 30 " + test)
                .awaitProgressRow();

        rig.startOn(rig.near, "sh -c 'ip link set wire down && sleep 1 && ip link set wire up'")
                .assertExitCode(0);
        long rows = client.getStdout().lines().count();
        waitUntil("the test to continue", () -> client.getStdout().lines().count() > rows + 3 || !client.isAlive());
        client.sendSignal("INT");

        client.assertExitCode(130);
        Result result = readResults("run.json").getFirst();
        assertThat(result.number(Column.LOST)).as(client.getOutput()).isPositive();
        assertThat(result.intervals().stream()
                        .mapToDouble(interval -> interval.number(Column.LOST))
                        .sum())
                .isEqualTo(result.number(Column.LOST));
        assertThat(result.number(Column.DUPLICATED)).isZero();
        assertThat(result.text(Column.NOTES)).contains("Network is unreachable");
        assertThat(result.facts()).containsEntry("client_gso", test.contains("_bw") ? "on" : "off");
        return result;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-t tag_lat", "-t tag_lat --rate 100 --io nio", "-t am_bw -W 64", "-t am_bw -W 64 --io io_uring"
            })
    void linkOutageIsReportedAsLossAndAGap(String test) {
        Result result = runThroughOutage(test);

        assertThat(result.number(Column.LONGEST_GAP_US)).isBetween(0.9e6, result.number(Column.ELAPSED_S) * 1e6);
    }

    /** Its receiver reads a backlog during the outage, so the gap has no lower bound. */
    @Test
    void unpacedStreamContinuesAfterALinkOutage() {
        assertThat(runThroughOutage("-t tag_bw --io io_uring").number(Column.LONGEST_GAP_US))
                .isPositive();
    }
}
