package perftest.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static perftest.cli.Waits.waitUntil;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Hosts in network namespaces on a bridge, each with a real sshd. {@code rig/cluster} has the topology. */
final class Cluster implements AutoCloseable {
    private static final String SCRIPT =
            CommandTestBase.PROJECT.resolve("rig/cluster").toString();
    private static final AtomicInteger COUNT = new AtomicInteger();

    private final CommandTestBase test;
    private final String name = "perftest-" + ProcessHandle.current().pid() + "-c" + COUNT.incrementAndGet();
    private final int size;

    /** @param rate of each host's link; empty for no shaping */
    Cluster(CommandTestBase test, int size, String rate) {
        this.test = test;
        this.size = size;
        CommandTestBase.assumeInstalled("ip", "tc", "nft", "sshd", "ssh");
        assumeTrue(
                CommandTestBase.isRoot()
                        && test.startShell("unshare --net true").awaitExit() == 0,
                "making network namespaces needs root");
        test.closeAfterTest(this);
        runScript("up", size + " " + rate);
        test.environment.put("PATH", test.directory + "/bin:" + System.getenv("PATH"));
    }

    void runScript(String subcommand, String arguments) {
        test.startCommand("'" + SCRIPT + "' " + subcommand + " " + name + " '" + test.directory + "' " + arguments)
                .assertExitCode(0);
    }

    String getHostList() {
        return IntStream.rangeClosed(1, size).mapToObj(host -> "node" + host).collect(Collectors.joining(","));
    }

    /** Starts the command in its own process group, as a terminal does. */
    TestProcess startOnHead(String line) {
        return test.startCommand("ip netns exec " + name + "-head setsid " + line);
    }

    TestProcess startOn(int host, String line) {
        return test.startCommand("bin/on " + host + " " + line);
    }

    List<ProcessHandle> findAgents(int host) {
        return test.startShell("ip netns pids " + name + "-" + host)
                .assertExitCode(0)
                .getStdout()
                .lines()
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .toList();
    }

    void awaitAgentTermination() {
        waitUntil(
                "the termination of the agents",
                () -> IntStream.rangeClosed(1, size)
                        .allMatch(host -> findAgents(host).isEmpty()));
    }

    @Override
    public void close() throws IOException {
        new ProcessBuilder(SCRIPT, "down", name, "").start().onExit().join();
    }
}
