package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static perftest.cli.Waits.waitUntil;

import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.text.Units;

/** Which packets cross which interface, as the kernels count them. No assertion depends on time. */
class PacketsIT extends RigTestBase {
    /** In each direction, 1 MB of data uses {@code device}, and only the control connection uses {@code other}. */
    private void assertDataUsesInterface(String device, String other, String host, String options) {
        List<String> hosts = List.of(rig.near, rig.far);
        List<Long> before =
                hosts.stream().map(each -> rig.readSentBytes(each, device)).toList();
        List<Long> otherBefore =
                hosts.stream().map(each -> rig.readSentBytes(each, other)).toList();

        assertThat(runNearClient(host, "-t tag_lat -s 1000 -n 500 -w 0 --sweep transport=tcp,udp " + options))
                .extracting(result -> result.text(Column.INTERFACE))
                .containsExactly(device, device);
        for (int i = 0; i < 2; i++) {
            assertThat(rig.readSentBytes(hosts.get(i), device) - before.get(i)).isGreaterThan(1_000_000);
            assertThat(rig.readSentBytes(hosts.get(i), other) - otherBefore.get(i))
                    .isLessThan(50_000);
        }
    }

    @Test
    void dataUsesTheNamedInterface() {
        startRig("");

        assertDataUsesInterface("wire", "path", Rig.FAR_ON_PATH, "-d wire");
        assertDataUsesInterface("path", "wire", Rig.FAR_ON_WIRE, "-d 10.77.1.1");
        assertDataUsesInterface("path", "wire", Rig.FAR_ON_PATH, "");
        environment.put("UCX_NET_DEVICES", "mlx5_0:1,wire");
        assertDataUsesInterface("wire", "path", Rig.FAR_ON_PATH, "");
    }

    @Test
    void dataUsesTheNamedOneOfTwoInterfacesOnASubnet() {
        startRig("");
        startCommand("ip link add twin netns " + rig.near + " type veth peer name twin netns " + rig.far)
                .assertExitCode(0);
        for (String host : List.of(rig.near, rig.far)) {
            rig.startOn(host, "ip address add 10.77.0." + (host.equals(rig.near) ? 3 : 4) + "/24 dev twin")
                    .assertExitCode(0);
            rig.startOn(host, "ip link set twin up").assertExitCode(0);
        }
        // The kernel may take a second to set IFF_RUNNING on a new link.
        for (String host : List.of(rig.near, rig.far)) {
            waitUntil(
                    "the link",
                    () -> rig.startOn(host, "ip link show twin")
                            .assertExitCode(0)
                            .getStdout()
                            .contains("state UP"));
        }

        assertDataUsesInterface("twin", "wire", Rig.FAR_ON_WIRE, "-d twin");
        assertDataUsesInterface("wire", "twin", Rig.FAR_ON_WIRE, "-d wire");
        assertThreadsUseBothInterfaces("wire", "twin");
    }

    @Test
    void threadsTakeTheListedInterfacesInTurn() {
        startRig("");

        assertThreadsUseBothInterfaces("path", "wire");
    }

    private void assertThreadsUseBothInterfaces(String first, String second) {
        LongSupplier[] counters = Stream.of(rig.near, rig.far)
                .flatMap(host -> Stream.of(first, second).<LongSupplier>map(device -> {
                    long initialBytes = rig.readSentBytes(host, device);
                    return () -> rig.readSentBytes(host, device) - initialBytes;
                }))
                .toArray(LongSupplier[]::new);
        environment.put("UCX_NET_DEVICES", first + "," + second);
        writeFile("tests", "tcp -T 2\nudp -T 2 -x udp\nmany -T 2 --connections 5\none -n 1\n");

        List<Result> results = runNearClient(Rig.FAR_ON_WIRE, "-t tag_lat -s 1000 -n 500 -w 0 -b tests");

        assertThat(results.getLast().text(Column.NOTES)).contains("no data used " + second);
        assertThat(results.subList(0, 3))
                .allMatch(result -> result.text(Column.INTERFACE).equals(first + "," + second));
        assertThat(counters)
                .allSatisfy(counter -> assertThat(counter.getAsLong()).isBetween(1_500_000L, 2_000_000L));
    }

    @Test
    void privilegedProcessExceedsTheKernelsBufferLimits() {
        startRig("");

        assertThat(runNearClient(
                        Rig.FAR_ON_WIRE, "-t tag_lat -n 9 -w 0 --sndbuf 512M --rcvbuf 512M --sweep transport=tcp,udp"))
                .hasSize(2)
                .allSatisfy(result -> assertThat(
                                List.of("client_sndbuf", "client_rcvbuf", "server_sndbuf", "server_rcvbuf"))
                        .map(result.facts()::get)
                        .containsOnly("536870912"));
    }

    @Test
    void retransmittedDataIsCountedOnce() {
        startRig("rate=20mbit rtt=4 loss=1 congestion=reno");
        Result result = runNearClient(Rig.FAR_ON_PATH, "-t tag_bw -s 16K -n 200 -V --interval 200ms --html run.html")
                .getFirst();

        assertThat(result.columns()).containsEntry(Column.RECEIVED, 200L);
        assertThat(result.number(Column.RETRANSMITS)).isPositive();
        assertThat(result.number(Column.BANDWIDTH_MIB_S)).isLessThan(1.1 * 20e6 / Byte.SIZE / Units.MIB);
        Browser page = new Browser(this, "run.html");
        assertThat(Double.parseDouble(page.evaluateOnChart(
                        "Retransmits over time",
                        "series[0].data.reduce((sum, each) => sum + (each.point?.y ?? 0), 0)")))
                .isBetween(1.0, result.number(Column.RETRANSMITS));
        assertThat(page.openDetails("tag_bw"))
                .anyMatch(line -> line.matches("Retransmits: [\\d.]+% of the bytes sent in the measurement window .*"));
    }

    @Test
    void corruptDatagramCountsAsPathLoss() {
        startRig("rtt=2");
        rig.startOn(rig.near, "ethtool -K path tx off").assertExitCode(0);
        rig.startOn(
                        rig.router,
                        "nft 'add table inet t; add chain inet t f { type filter hook forward priority 0; }; add rule inet t f udp length 1232 numgen inc mod 10 == 0 counter @th,512,64 set 0'")
                .assertExitCode(0);

        Result result = runNearClient(Rig.FAR_ON_PATH, "-t tag_bw -x udp --bitrate 2M -n 100 -w 0 -O 1")
                .getFirst();

        assertThat(result.columns())
                .containsEntry(Column.LOST, readPacketCount(rig.router))
                .containsEntry(Column.LOST, 10L)
                .containsEntry(Column.RECEIVER_DROPS, 0L);
    }

    @ParameterizedTest
    @CsvSource({"10.77.0.2,ip", "fd77::2,ip6"})
    void packetsCarryTheirDscpAndSourcePort(String host, String family) {
        startRig("");
        rig.addInputRule(rig.far, family + " dscp af21 th sport 4000-4001 meta length > 1000 counter");
        rig.addInputRule(rig.near, family + " dscp af21 th dport 4000-4001 meta length > 1000 counter");

        List<Result> results = runNearClient(
                host,
                "-t tag_lat -s 1000 -n 20 -T 2 -w 0 --dscp af21 --source-port 4000 --sweep transport=tcp,udp --sweep io=direct,nio");

        assertThat(results)
                .hasSize(4)
                .allSatisfy(result -> assertThat(result.facts())
                        .containsEntry("client_dscp", "18")
                        .containsEntry("server_dscp", "18")
                        .containsEntry("client_port", "4000"));
        assertThat(List.of(readPacketCount(rig.far), readPacketCount(rig.near)))
                .allMatch(packets -> packets >= 4 * 2 * 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "epoll"})
    void smallerPathMtuFragmentsAndNamesTheLargestSize(String path) {
        startRig("");
        rig.startOn(rig.router, "ip link set far mtu 1400").assertExitCode(0);
        rig.startOn(rig.far, "ip link set path mtu 1400").assertExitCode(0);
        writeFile(
                "tests",
                "stream -t tag_bw -s 1400\nping -t tag_lat -s 1400\nfits -t tag_bw -s 1348\nover -t tag_bw -s 1349\n");

        List<Result> results =
                runNearClient(Rig.FAR_ON_PATH, "-x udp --interval 50ms -n 200 -w 0 -b tests --io " + path);

        assertThat(results)
                .allMatch(result -> result.number(Column.RECEIVED) > 0 && result.number(Column.DUPLICATED) == 0)
                .extracting(
                        result -> result.text(Column.NOTES).contains("the largest size that fits is -s 1348"),
                        result -> result.facts().get("client_gso"))
                .containsExactly(tuple(true, "off"), tuple(true, "off"), tuple(false, "on"), tuple(true, "off"));
    }

    @Test
    void clientNeverBindsTheServersUdpPortOnOneHost() {
        rig = new Rig(this, "");
        rig.startOn(rig.near, "sh -c 'echo 40000 40002 >/proc/sys/net/ipv4/ip_local_port_range'")
                .assertExitCode(0);
        rig.startOn(
                        rig.near,
                        "perftest -l -x udp -t tag_lat -n 1 -w 0 --json run.json --sweep size=" + "8,".repeat(29) + "8")
                .assertExitCode(0);

        assertThat(readResults("run.json")).hasSize(30).allMatch(result -> result.number(Column.RECEIVED) == 1);
    }

    private long readPassiveOpens() {
        return Long.parseLong(rig.startOn(rig.far, "awk '/^Tcp: [0-9]/ {print $7}' /proc/net/snmp")
                .assertExitCode(0)
                .getStdout()
                .strip());
    }

    @Test
    void connectTestOpensOneConnectionPerIterationAndReusesPorts() {
        startRig("");
        rig.startOn(rig.near, "sh -c 'echo 40000 40019 >/proc/sys/net/ipv4/ip_local_port_range'")
                .assertExitCode(0);

        startNearClient(Rig.FAR_ON_WIRE, "-t connect_lat -w 0 -n 1500 -T 2").assertExitCode(0);

        // The control connection, and one for the queries of each thread.
        assertThat(readPassiveOpens()).isEqualTo(3000 + 3);
        assertThat(readResults("run.json").getFirst().columns())
                .containsEntry(Column.RECEIVED, 3000L)
                .containsEntry(Column.LATENCY_KIND, "rtt");
        assertThat(startNearClient(Rig.FAR_ON_WIRE, "-t tag_lat --connections 30")
                        .assertExitCode(1)
                        .getOutput())
                .contains("net.ipv4.ip_local_port_range has 20");
    }

    @Test
    void tlsBuffersOnlyPartOfALargeMessage() {

        addJvmOptions("-XX:MaxDirectMemorySize=8m");
        startRig("rate=80mbit");

        rig.startOn(rig.near, "perftest " + Rig.FAR_ON_PATH + " -t tag_bw -s 24M -n 1 -w 0 -E sleep -V --tls")
                .assertExitCode(0);
    }

    @Test
    void checkSurvivesABlockedUdpPortAndFailsASlowLink() {
        startRig("rate=20mbit queue=50000");
        rig.addInputRule(rig.far, "udp dport 13337 drop");
        // As a tunnel does, which then sends no ICMP message.
        rig.startOn(
                        rig.router,
                        "nft 'add table inet m; add chain inet m f { type filter hook forward priority 0; }; add rule inet m f tcp flags syn tcp option maxseg size set 1360'")
                .assertExitCode(0);

        TestProcess check = rig.startOn(
                        rig.near,
                        "perftest check " + Rig.FAR_ON_PATH
                                + " -E sleep --duration 500ms --expect 100M --html check.html")
                .assertExitCode(3);

        assertFitsScreen(check.getOutput());
        assertThat(check.getStdout())
                .containsPattern("UDP loss +- +-")
                .containsPattern("TCP, bidirectional +[\\d.]+ .bit/s +[\\d.]+ .bit/s")
                .contains("1400 bytes", "udp-forward, udp-reverse failed: no datagram was received")
                .containsPattern("FAIL: of 100 Mbit/s.*\n$");
        Browser page = new Browser(this, "check.html");
        assertThat(page.findElement(".verdict.fail").getText()).startsWith("FAIL: of 100 Mbit/s");
        assertThat(page.findElement("body").getText())
                .containsPattern("UDP loss - -")
                .contains("1400 bytes", "udp-forward, udp-reverse failed: no datagram was received");
    }
}
