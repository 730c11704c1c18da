package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.text.Units;

/** Slow, long and lossy paths. The shaper sets the expected value, at rates that any machine sustains. */
@Isolated
class ShapedPathsIT extends RigTestBase {
    /** The payload's share of an Ethernet frame, and of a bare IP packet on a delayed path. */
    private static final double FRAME_SHARE = 1448.0 / 1514;

    private static final double PACKET_SHARE = 1448.0 / 1500;

    private static final String LONG_PATH = "rate=20mbit rtt=100 queue=500000 congestion=reno";

    private static void assertThroughput(Result result, double megabits) {
        double mibS = megabits * 1e6 / Byte.SIZE / Units.MIB;
        assertThat(result.number(Column.BANDWIDTH_MIB_S)).as(result.name()).isBetween(0.85 * mibS, 1.05 * mibS);
        assertThat(result.number(Column.RECEIVED)).isEqualTo(result.number(Column.SENT));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-t tag_bw -s 16K", "-t get_bw -s 64K -n 80", "-t tag_bw -s 16K -T 2 --duration 2 --reverse"})
    void longPathIsMeasuredAtItsCapacity(String options) {
        startRig(LONG_PATH);
        Result result = runNearClient(Rig.FAR_ON_PATH, options).getFirst();

        assertThroughput(result, 20 * PACKET_SHARE);
        assertThat(result.number(Column.ELAPSED_S)).isGreaterThan(1.5);
        assertThat(result.text(Column.NOTES)).doesNotContain("slow start", "JIT");
        assertThat(result.columns()).containsEntry(Column.INTERFACE, "path");
        if (options.contains("-n 80")) {
            assertThat(result.columns()).containsEntry(Column.RECEIVED, 80L);
        }
    }

    @Test
    void testWithinSlowStartGetsAWarning() {
        startRig(LONG_PATH);
        writeFile("tests", "cold -w 0 --duration 300ms\nbrief -n 3\n");

        List<Result> results = runNearClient(Rig.FAR_ON_PATH, "-t tag_bw -s 16K -b tests");

        assertThat(results)
                .hasSize(2)
                .allMatch(result -> result.text(Column.NOTES).contains("slow start"));
        assertThat(results.get(1).number(Column.ELAPSED_S)).isGreaterThan(0.1);
    }

    @Test
    void delayDoesNotReduceAPacedRate() {
        startRig("rtt=200");

        assertThat(runNearClient(
                        Rig.FAR_ON_PATH,
                        "-t tag_lat --rate 100 -n 100 -w 0 --sweep transport=tcp,udp --sweep burst=1,4"))
                .allSatisfy(
                        result -> assertThat(result.number(Column.RATE_MSG_S)).isBetween(90.0, 100.1))
                .allSatisfy(result -> assertThat(result.number(Column.MIN_US)).isGreaterThan(200_000));
    }

    @Test
    void deepQueueDoesNotExtendATest() {
        // The queue holds 30 s.
        startRig("rate=1mbit queue=4000000 congestion=reno");

        assertThat(runNearClient(Rig.FAR_ON_PATH, "-s 8K -O 1000 --duration 2 --sweep test=tag_bw,get_bw"))
                .allSatisfy(result -> assertThroughput(result, FRAME_SHARE))
                .allSatisfy(
                        result -> assertThat(result.number(Column.ELAPSED_S)).isBetween(1.5, 4.0));
        // A paced test that falls behind stops at twice its --duration.
        assertThat(runNearClient(Rig.FAR_ON_PATH, "-t tag_lat -s 8K --rate 1k --duration 1 -w 0")
                        .getFirst()
                        .number(Column.ELAPSED_S))
                .isLessThan(4);
    }

    @Test
    void bidirectionalFlowsShareOneWindowAndMatchTheInterfaceCounters() {
        startRig("rate=20mbit queue=50000 congestion=cubic");

        List<Result> results = runNearClient(Rig.FAR_ON_PATH, "-t tag_bw -s 16K --bidir --duration 3 -V");

        assertThat(results)
                .extracting(Result::name, result -> result.text(Column.DIRECTION))
                .containsExactly(tuple("tag_bw/forward", "forward"), tuple("tag_bw/reverse", "reverse"));
        for (int index = 0; index < 2; index++) {
            Result result = results.get(index);
            assertThat(result.number(Column.ELAPSED_S)).isBetween(2.5, 3.5);
            assertThat(result.number(Column.BANDWIDTH_MIB_S) * Units.MIB * Byte.SIZE)
                    .isBetween(10e6, 20e6);
            assertThat(result.number(Column.RECEIVED) * 16 * Units.KIB)
                    .isLessThan((double) rig.readSentBytes(index == 0 ? rig.near : rig.far, "path"));
        }
    }

    @Test
    void latencyUnderLoadIncludesTheQueue() {
        // The queue holds 80 ms.
        startRig("rate=20mbit queue=200000 congestion=cubic");
        writeFile("tests", "idle --duration 300ms\nbusy --load '-t tag_bw -s 16K -T 2'\n");

        List<Result> results = runNearClient(Rig.FAR_ON_PATH, "-t tag_lat --rate 100 --duration 2 -b tests");

        assertThat(results).extracting(Result::name).containsExactly("idle", "busy", "busy/load");
        assertThat(results.getFirst().number(Column.P50_US)).isLessThan(30_000);
        assertThat(results.get(1).number(Column.P50_US)).isBetween(45_000.0, 120_000.0);
        assertThat(results.get(2).number(Column.BANDWIDTH_MIB_S) * Units.MIB * Byte.SIZE)
                .isBetween(15e6, 20e6);
        assertThat(results.get(2).number(Column.ELAPSED_S)).isGreaterThan(1.9);
    }

    @Test
    void starvedConnectionIsReportedAmongMany() {
        startRig("rtt=40");
        rig.addInputRule(rig.far, "tcp sport 30005 ip length > 500 limit rate over 2/second burst 1 packets drop");
        rig.startOn(
                        rig.near,
                        "perftest " + Rig.FAR_ON_PATH
                                + " -t tag_lat -s 600 --connections 20 --source-port 30000 -w 0 -E sleep --duration 2s --json run.json")
                .assertExitCode(0);
        Result result = readResults("run.json").getFirst();

        assertThat(result.number(Column.MIN_US)).isGreaterThan(40_000);
        assertThat(result.number(Column.RATE_MSG_S)).isBetween(100.0, 20 / 0.04);
        assertThat(result.number(Column.CONNECTION_MIN_PERCENT)).isLessThan(50);
        assertThat(result.number(Column.RETRANSMITS)).isPositive();
    }

    @Test
    void checkPassesAGoodLinkOnOneScreenAndOnePage() {
        startRig("rate=20mbit queue=200000 congestion=cubic");

        TestProcess check = rig.startOn(
                        rig.near,
                        "perftest check " + Rig.FAR_ON_PATH
                                + " -E sleep --expect 17M --html '<b>.html' --json run.json")
                .assertExitCode(0);

        assertFitsScreen(check.getOutput());
        assertThat(check.getStdout())
                .startsWith("Client ")
                .contains(
                        "(10.77.1.1)",
                        "(10.77.2.2)",
                        "1500 bytes, on path",
                        "Client to server, limited by path",
                        "Server to client, limited by path")
                .containsPattern("TCP +1\\d[.\\d]* Mbit/s")
                .containsPattern("PASS: of 17 Mbit/s.*\n$");
        Map<String, Result> results =
                readResults("run.json").stream().collect(Collectors.toMap(Result::name, result -> result));
        assertThat(results.get("loaded").number(Column.P50_US))
                .isGreaterThan(results.get("idle").number(Column.P50_US) + 20_000);
        assertThat(results.get("udp-reverse").number(Column.TARGET_RATE_MSG_S) * 1200 * 8 / 1e6)
                .isCloseTo(results.get("tcp-reverse").number(Column.BANDWIDTH_MBIT_S) / 2, withinPercentage(5));
        assertThat(readFile(directory.resolve("<b>.html")))
                .containsSubsequence("<h1>Client ", "PASS: ", "<table>", "&lt;b&gt;.html")
                .doesNotContain("<b>", "<script");
    }
}
