package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.result.Status;

/** How the agents of a cluster start, fail and terminate. */
class ClusterIT extends ClusterTestBase {
    @Test
    void lossyPortIsNamedAndAnUnreachableHostFailsOnlyItsPairs() {
        Cluster cluster = new Cluster(this, 4, "");
        cluster.runScript("loses", "3 10");
        writeFile(
                "hosts",
                "\uFEFF# the rack\r\nroot@node1 slots=2\r\nnode2:4\r\n\r\n  node3 # new\r\nnode4\r\n10.78.0.99");
        TestProcess run = cluster.startOnHead(
                "perftest --hostfile hosts -x udp --bitrate 4M -w 0 --duration 300ms --json run.json --html run.html");

        assertThat(run.assertExitCode(1).getStdout())
                .containsPattern("node3 loses [\\d.]+% of its incoming traffic, from every host")
                .contains("8 pairs failed: 10.78.0.99 did not start");
        assertThat(findPairs(result -> result.status() == Status.OK)).hasSize(12);
        Browser page = new Browser(this, "run.html");
        assertThat(page.findElement("#summary").getText()).startsWith("12 measured, 8 failed");
        assertThat(page.getTexts(".verdict"))
                .anyMatch(line -> line.startsWith("8 pairs failed: 10.78.0.99 did not start"));
        assertThat(page.getTexts(".heat tr:last-child td")).containsExactly("×", "×", "×", "×", "–");
        assertThat(String.join(" ", page.getColumn("status")).replaceAll(", \\w+( \\(\\S+\\))?", ""))
                .matches("(outlier )+(failed ){8}(ok ?)+");
    }

    @Test
    void agentsGetThePlugin() throws IOException {
        PluginJar.write(directory.resolve("plugin.jar"), "example.DatagramPlugin");
        Cluster cluster = new Cluster(this, 2, "");
        cluster.startOnHead("perftest --plugin plugin.jar -x datagram --hosts " + cluster.getHostList() + PACED_ROUNDS)
                .assertExitCode(0);

        assertThat(findPairs(result -> result.status() == Status.OK)).hasSize(2);
    }

    /** The rig has no DNS, so node2 cannot resolve the name node1. */
    @Test
    void hostListedAsLocalhostIsReachedAtItsAddress() {
        Cluster cluster = new Cluster(this, 2, "");
        writeFile("hosts", "localhost\nlocalhost\n10.78.0.2\n10.78.0.2\n");
        cluster.startOn(1, "perftest --hostfile hosts" + PACED_ROUNDS).assertExitCode(0);

        assertThat(readResults("run.json"))
                .extracting(result -> result.facts().get("server_address"))
                .containsExactlyInAnyOrder("10.78.0.1", "10.78.0.2");
    }

    /** The prompt outlasts --timeout, and its answer is wrong if another prompt is open. */
    @ParameterizedTest
    @CsvSource({"--ssh node2,1", "--hosts node[2-3],2"})
    void jumpHostsPromptsAreAnsweredOneAtATime(String target, int expectedPromptCount) {
        Cluster cluster = new Cluster(this, 3, "");
        startShell("cp key locked && ssh-keygen -q -p -N passphrase -f locked").assertExitCode(0);
        writeFile(
                "ssh_config",
                """
                Host jump
                HostName 10.78.0.1
                IdentityFile %s/locked
                Host node*
                ProxyJump jump
                """.formatted(directory)
                        + readFile(directory.resolve("ssh_config"))
                                .replace("IdentityFile", "Host node*\nIdentityFile")
                                .replace("StrictHost", "Host *\nStrictHost"));
        Path askPass = writeFile(
                "ask", "#!/bin/sh\nmkdir open && sleep 4 && rmdir open && echo >>prompts && echo passphrase\n");
        askPass.toFile().setExecutable(true);
        environment.putAll(Map.of("SSH_ASKPASS", askPass.toString(), "SSH_ASKPASS_REQUIRE", "force"));

        cluster.startOnHead("perftest " + target + " --timeout 3" + PACED_ROUNDS)
                .assertExitCode(0);

        assertThat(readFile(directory.resolve("prompts"))).hasLineCount(expectedPromptCount);
    }

    @Test
    void bareServerSaysThatItIsOpenAndRefusesAnEndlessTest() {
        Cluster cluster = new Cluster(this, 1, "");
        cluster.startOn(1, "perftest").awaitOutput("open to anyone who can reach this port, for tests of up to 3600s");

        assertThat(cluster.startOnHead("perftest 10.78.0.1 -t tag_lat -n 0")
                        .assertExitCode(1)
                        .getOutput())
                .contains("exceeds --max-duration 3600s");
    }

    @Test
    void killedAgentFailsOnlyItsPairs() {
        assertHostLossIsContained("KILL", "", "node2 was lost");
    }

    @ParameterizedTest
    @CsvSource({"INT,130", "KILL,137"})
    void terminatedCoordinatorKeepsItsRowsAndLeavesNoAgent(String signal, int exitCode) {
        Cluster cluster = new Cluster(this, 3, "");
        TestProcess run = cluster.startOnHead(
                "perftest --hosts node1,node2,node3,node1" + PACED_ROUNDS + "--serial --duration 1s");
        awaitRows(2);
        TestProcess.sendSignal(signal, signal.equals("INT") ? -run.process.pid() : run.process.pid());
        run.assertExitCode(exitCode);

        assertThat(findPairs(result -> result.status() == Status.OK))
                .hasSizeBetween(2, 11)
                .startsWith("node1#0>node1#3");
        cluster.awaitAgentTermination();
    }

    @Test
    void underMpirunEveryRankIsAHostAndRankOnePrints() {
        assumeInstalled("mpirun.openmpi");
        Cluster cluster = new Cluster(this, 3, "");
        TestProcess job = cluster.startOnHead("mpirun.openmpi --allow-run-as-root --mca plm_rsh_agent " + directory
                + "/bin/ssh --host " + cluster.getHostList() + " -n 3 perftest 10.78.0.1" + PACED_ROUNDS
                + "--pairs ring --require 'p50_us<0'");

        assertThat(job.assertExitCode(3).getStdout()).containsOnlyOnce("the median is");
        assertThat(job.getStderr()).doesNotContain("token");
        assertThat(findPairs(result -> result.status() == Status.OK))
                .containsExactly("node1>node2", "node2>node3", "node3>node1");
        cluster.awaitAgentTermination();
    }
}
