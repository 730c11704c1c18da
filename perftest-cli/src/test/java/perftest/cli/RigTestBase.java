package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import perftest.result.Result;

/** The base of the tests between two network namespaces. */
@Tag("network")
abstract class RigTestBase extends CommandTestBase {
    Rig rig;

    /** Builds a rig with {@code settings}, and starts a kept server on its far host. */
    TestProcess startRig(String settings) {
        rig = new Rig(this, settings);
        TestProcess server = rig.startOn(rig.far, "perftest --keep --open");
        server.awaitPort();
        return server;
    }

    /** Starts a client on the near host, with {@code -E sleep} and {@code --json run.json}. */
    TestProcess startNearClient(String host, String options) {
        return rig.startOn(rig.near, "perftest " + host + " -E sleep --json run.json " + options);
    }

    List<Result> runNearClient(String host, String options) {
        startNearClient(host, options).assertExitCode(0);
        return readResults("run.json");
    }

    /** Returns the counter of the rule that a test has added to {@code host}. */
    long readPacketCount(String host) {
        Matcher packets = Pattern.compile("packets (\\d+)")
                .matcher(rig.startOn(host, "nft list table inet t")
                        .assertExitCode(0)
                        .getStdout());
        assertThat(packets.find()).isTrue();
        return Long.parseLong(packets.group(1));
    }
}
