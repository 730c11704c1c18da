package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.awaitTermination;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import perftest.cli.launch.ChildProcess;
import perftest.measure.ManualClock;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.text.Units;

/** A process that the command has started is frozen. Isolated, so that every child of the test JVM is this test's. */
@Tag("system")
@Isolated
class FrozenChildIT extends CommandTestBase {
    private static final String UNBOUNDED = " -l -t tag_lat -w 0 -n 0 -E sleep --interval 50ms --json ./run.json ";

    private final ManualClock clock = useManualClock();

    private static ProcessHandle awaitChild(String threadName) {
        return Waits.waitForValue(
                "a child with the thread " + threadName,
                () -> ProcessHandle.current()
                        .children()
                        .filter(process -> TestProcess.hasThread(process, threadName))
                        .findFirst());
    }

    private ProcessHandle suspendProcess(ProcessHandle child) {
        closeAfterTest(child::destroyForcibly);
        TestProcess.sendSignal("STOP", child.pid());
        return child;
    }

    @Test
    void frozenLoopbackServerIsKilled() {
        Invocation client = startInProcess(UNBOUNDED + LONG_TIMEOUT).awaitProgressRow();
        ProcessHandle server = suspendProcess(awaitChild("perftest-worker"));

        clock.advanceUntil(3600 * Units.SECOND_NS, client::hasExited);

        client.assertExitCode(1);
        awaitTermination(List.of(server));
    }

    @Test
    void interruptWithAFrozenServerLosesOnlyTheLastInterval() {
        InProcessCommand client = startInProcess(UNBOUNDED + LONG_TIMEOUT).awaitProgressRow();
        ProcessHandle server = suspendProcess(awaitChild("perftest-worker"));

        client.sendInterrupt();
        clock.advanceUntil(Units.SECOND_NS / 10, client::hasExited);

        client.assertExitCode(130);
        assertPartialResult("the server did not confirm the end");
        assertThat(readResults("run.json").getFirst().columns())
                .doesNotContainKeys(Column.SENT, Column.RECEIVED, Column.LOST);
        awaitTermination(List.of(server));
    }

    @Test
    void frozenTrialJvmFailsOnlyItsTest() {
        writeFile("tests", "frozen\nnext -n 1\n");
        Invocation run = startInProcess(UNBOUNDED + "--jvm=-Xmx200m -b ./tests");
        ProcessHandle trial = Waits.waitForValue(
                "the trial's start",
                () -> ProcessHandle.current()
                        .children()
                        .filter(child -> child.info().commandLine().orElse("").endsWith(ChildProcess.TRIAL)
                                && TestProcess.hasWorkerThread(child))
                        .findFirst());
        suspendProcess(trial);

        clock.advanceUntil(Units.SECOND_NS, () -> Waits.isTerminated(trial));

        assertThat(run.assertExitCode(1).getStdout()).contains("FAILED: the client's JVM was silent", "Final:");
    }

    /** The timeout is real, because it expires in a JVM that the command starts. */
    @Test
    void interruptWithAFrozenTrialServerKeepsTheFinishedTrials() {
        TestProcess client = startPerftest(UNBOUNDED + "--timeout 2 --jvm=-Xmx99m --trials 99 --duration 1")
                .awaitOutput("trial 1:");
        ProcessHandle server = Waits.waitForValue(
                "the next trial",
                () -> client.getDescendants().stream()
                        .filter(each -> each.info().commandLine().orElse("").endsWith(ChildProcess.SERVER)
                                && TestProcess.hasWorkerThread(each))
                        .findFirst());

        TestProcess.sendSignal("STOP", server.pid());
        client.sendSignal("INT");

        client.assertExitCode(130);
        assertPartialResult("this is a partial result");
        Result result = readResults("run.json").getFirst();
        assertThat(result.number(Column.RECEIVED)).isEqualTo(result.number(Column.ITERATIONS));
    }
}
