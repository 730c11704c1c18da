package perftest.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;

/** Two hosts in network namespaces, joined by a direct link and by a path that can be shaped. {@code rig/rig} has the topology. */
final class Rig implements AutoCloseable {
    static final String FAR_ON_WIRE = "10.77.0.2";
    static final String FAR_ON_PATH = "10.77.2.2";

    private static final String SCRIPT =
            CommandTestBase.PROJECT.resolve("rig/rig").toString();
    private static final AtomicInteger COUNT = new AtomicInteger();

    private final CommandTestBase test;
    private final String name = "perftest-" + ProcessHandle.current().pid() + "-" + COUNT.incrementAndGet();

    final String near = name + "-near";
    final String far = name + "-far";
    final String router = name + "-router";

    /** @param settings such as {@code rate=20mbit rtt=100} */
    Rig(CommandTestBase test, String settings) {
        this.test = test;
        CommandTestBase.assumeInstalled("ip", "tc", "nft", "ethtool", "gcc");
        assumeTrue(
                CommandTestBase.isRoot()
                        && test.startShell("unshare --net true").awaitExit() == 0,
                "making network namespaces needs root");
        test.closeAfterTest(this);
        test.startCommand("'" + SCRIPT + "' up " + name + " " + settings).assertExitCode(0);
    }

    TestProcess startOn(String host, String line) {
        return test.startCommand("ip netns exec " + host + " " + line);
    }

    /** Adds an nftables rule to a host's input chain. */
    void addInputRule(String host, String rule) {
        startOn(
                        host,
                        "nft 'add table inet t; add chain inet t in { type filter hook input priority 0; }; add rule inet t in "
                                + rule + "'")
                .assertExitCode(0);
    }

    /** Returns the kernel's count of the bytes that a host's interface has sent. */
    long readSentBytes(String host, String device) {
        return Long.parseLong(startOn(host, "cat /sys/class/net/" + device + "/statistics/tx_bytes")
                .assertExitCode(0)
                .getStdout()
                .strip());
    }

    @Override
    public void close() throws IOException {
        new ProcessBuilder(SCRIPT, "down", name).start().onExit().join();
    }
}
