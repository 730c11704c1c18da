package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.spec.Column;

/** Data connections that get no SYN-ACK or no response. These timeouts are real: the kernel or the measured loop times them. */
@Isolated
class ConnectFailureIT extends RigTestBase {
    @ParameterizedTest
    @CsvSource({
        "tcp flags syn reject with tcp reset,refused",
        "meta l4proto tcp ip length > 800 reject with tcp reset,reset",
        "tcp flags syn drop,no response for 1s"
    })
    void refusedResetOrUnansweredConnectionFailsTheTest(String rule, String cause) {
        startRig("");
        TestProcess client = startNearClient(
                        Rig.FAR_ON_WIRE,
                        "-t connect_lat -w 0 -s 777 --timeout 1s --rate 50 --duration 10m --interval 50ms")
                .awaitProgressRow();
        rig.addInputRule(rig.far, rule);

        client.assertExitCode(1);
        assertThat(readResults("run.json").getFirst().text(Column.REASON)).contains("connection", cause);
    }

    @Test
    void twoServersBehindOneAddressAreNamedAsTheLikelyCause() {
        rig = new Rig(this, "");
        rig.startOn(rig.far, "perftest --timeout 2s").awaitPort();
        rig.startOn(rig.far, "perftest -p 13338").awaitPort();
        rig.startOn(
                        rig.far,
                        "nft 'add table ip t; add chain ip t pre { type nat hook prerouting priority -100; };"
                                + " add rule ip t pre tcp dport 13337 numgen inc mod 2 == 1 redirect to :13338'")
                .assertExitCode(0);

        assertThat(startNearClient(Rig.FAR_ON_WIRE, "-t tag_lat")
                        .assertExitCode(1)
                        .getStdout())
                .contains("several servers share this address");
    }

    @Test
    void multicastHostIsRefused() {
        rig = new Rig(this, "");

        assertThat(startNearClient("239.1.1.1", "-t tag_bw -x udp")
                        .assertExitCode(1)
                        .getStderr())
                .contains("239.1.1.1 is a multicast group");
    }

    @Test
    void interfaceThatCannotReachTheServerIsNamed() {
        rig = new Rig(this, "");
        rig.startOn(rig.far, "perftest --bind " + Rig.FAR_ON_WIRE).awaitPort();

        assertThat(rig.startOn(rig.near, "perftest " + Rig.FAR_ON_WIRE + " -t tag_lat -d path --timeout 1")
                        .assertExitCode(1)
                        .getStdout())
                .contains("FAILED: cannot open a tcp data connection to 10.77.0.2 over path")
                .contains("no address that path has a route to")
                .doesNotContain("load balancer");
        assertThat(rig.startOn(rig.near, "perftest -l -t tag_lat -d wire")
                        .assertExitCode(1)
                        .getStdout())
                .contains("would go over lo");
    }
}
