package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import perftest.result.Result;
import perftest.spec.Column;

/** Paths on which the edges of a measurement matter: overflowing queues, outages and bursts. */
@Isolated
class MeasurementWindowIT extends RigTestBase {
    private static final double PAYLOAD_SHARE = 1448.0 / 1514;

    @Test
    void overloadedScheduleReadsTheLinkAndGetsAWarning() {
        startRig("rate=2mbit queue=500000 congestion=cubic");
        Result result = runNearClient(
                        Rig.FAR_ON_PATH, "-t tag_lat -s 100 --reply-size 64K --rate 10 --duration 1s -w 0 -T 4")
                .getFirst();
        // The window can open while the shaper's burst of 32 KiB is still arriving.
        assertThat(result.number(Column.BANDWIDTH_MBIT_S)).isBetween(1.7, 2 * PAYLOAD_SHARE + 0.27);
        assertThat(result.text(Column.NOTES)).contains("was not reached");
    }

    @Test
    void dataBehindALostPacketCountsWhenItArrives() {
        startRig("rate=2mbit queue=200000 congestion=cubic");
        Result result = runNearClient(Rig.FAR_ON_PATH, "-t tag_bw -s 64K -T 4 --duration 3s")
                .getFirst();
        assertThat(result.number(Column.RETRANSMITS)).isPositive();
        assertThat(result.number(Column.BANDWIDTH_MBIT_S)).isBetween(1.7, 1.03 * 2 * PAYLOAD_SHARE);
    }

    @Test
    void drainOfManyConnectionsIsOutsideTheWindow() {
        startRig("rate=20mbit queue=100000 congestion=cubic");
        Result result = runNearClient(
                        Rig.FAR_ON_PATH, "-t tag_lat -s 300 --reply-size 6K --connections 300 --duration 2s")
                .getFirst();
        assertThat(result.number(Column.RATE_MSG_S)).isCloseTo(375, withinPercentage(12));
    }

    @Test
    void outageGivesRowsOfZeroAndNoBurstAfterIt() {
        startRig("rate=200mbit");
        TestProcess client = startNearClient(Rig.FAR_ON_PATH, "-t tag_bw --bitrate 20M --duration 5s --interval 500ms")
                .awaitProgressRow();
        String cut =
                "nft \"add table ip cut; add chain ip cut outage { type filter hook forward priority 0; policy drop; }\"";
        rig.startOn(rig.router, "sh -c '" + cut + " && sleep 1.2 && nft delete table ip cut'")
                .assertExitCode(0);
        client.assertExitCode(0);

        Result result = readResults("run.json").getFirst();
        List<Double> rates = result.intervals().stream()
                .map(interval -> interval.number(Column.BANDWIDTH_MBIT_S))
                .toList();
        assertThat(rates).hasSize(10).contains(0.0).allMatch(rate -> rate < 30);
        assertThat(client.getStdout().lines().filter(line -> line.startsWith("[thread 0]")))
                .hasSize(9);
        assertThat(result.text(Column.NOTES)).contains("no data was received for at least", "was not reached");
        assertThat(result.text(Column.LIMITED_BY)).isNotEqualTo("pacing");
    }

    @Test
    void shapersBurstIsMeasuredPastAndNamed() {
        startRig("congestion=cubic");
        // The peak rate makes the burst outlast the ramp-up, and end within the first window, on any machine.
        rig.startOn(
                        rig.router,
                        "tc qdisc add dev far root tbf rate 15mbit burst 16mb peakrate 100mbit mtu 32k limit 50000")
                .assertExitCode(0);
        Result result = runNearClient(Rig.FAR_ON_PATH, "-t tag_bw -s 128K").getFirst();
        assertThat(result.number(Column.BANDWIDTH_MBIT_S)).isCloseTo(15 * PAYLOAD_SHARE, withinPercentage(3));
        assertThat(result.text(Column.NOTES)).contains("a burst passed at");
    }
}
