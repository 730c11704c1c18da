package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.waitUntil;

import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;

/** The base of the tests of real agents, started over a real sshd. */
@Tag("cluster")
abstract class ClusterTestBase extends CommandTestBase {
    static final String PACED_ROUNDS = " -t tag_lat --rate 100 -w 0 --duration 200ms --json run.json ";

    List<String> findPairs(Predicate<Result> predicate) {
        return readResults("run.json").stream()
                .filter(predicate)
                .map(result -> result.text(Column.CLIENT_HOST) + ">" + result.text(Column.SERVER_HOST))
                .toList();
    }

    void awaitRows(int count) {
        waitUntil(
                count + " rows",
                () -> readFile(directory.resolve("run.json")).lines().count() > count);
    }

    /** Sends {@code signal} to the agent of node2 during a run, and checks that only its pairs fail. */
    void assertHostLossIsContained(String signal, String options, String expectedText) {
        Cluster cluster = new Cluster(this, 3, "");
        TestProcess run = cluster.startOnHead(
                "perftest --hosts " + cluster.getHostList() + PACED_ROUNDS + "--sweep size=8,9 " + options);
        awaitRows(1);
        ProcessHandle agent = cluster.findAgents(2).getFirst();
        TestProcess.sendSignal(signal, agent.pid());

        assertThat(run.assertExitCode(1).getStderr()).contains(expectedText);
        assertThat(readResults("run.json")).hasSize(12);
        assertThat(findPairs(result -> result.status() != Status.OK))
                .isNotEmpty()
                .allMatch(pair -> pair.contains("node2"));
        if (signal.equals("STOP")) {
            TestProcess.sendSignal("CONT", agent.pid());
        }
        cluster.awaitAgentTermination();
    }
}
