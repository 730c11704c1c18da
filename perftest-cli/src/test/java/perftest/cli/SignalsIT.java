package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static perftest.cli.Waits.awaitTermination;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;

/** Whatever signal stops a run, its partial result is written. */
@Tag("system")
class SignalsIT extends CommandTestBase {
    private static final String UNBOUNDED = " -t tag_lat -w 0 -n 0 -E sleep --interval 50ms --json run.json ";

    @ParameterizedTest
    @CsvSource({
        "INT,130,-t tag_lat",
        "INT,130,--rate 50",
        "TERM,143,-t tag_bw -x shm",
        "HUP,129,-t tag_lat -x udp --reverse"
    })
    void signalToTheProcessGroupWritesPartialResult(String signal, int exitCode, String test) {
        writeFile("three", "done -n 10\nendless -n 0 " + test + "\nnever\n");
        TestProcess run = startCommand("setsid perftest -l -w 0 -b three --interval 100ms --json run.json")
                .awaitOutput("+endless");
        List<ProcessHandle> server = run.getDescendants();

        TestProcess.sendSignal(signal, -run.process.pid());

        assertThat(run.assertExitCode(exitCode).getStdout().split("Final:")).hasSize(3);
        assertThat(readResults("run.json"))
                .extracting(Result::name, Result::status, result -> result.has(Column.LOST))
                .containsExactly(tuple("done", Status.OK, true), tuple("endless", Status.OK, true));
        awaitTermination(server);
    }

    @Test
    void timeoutCommandWritesPartialResult() {
        TestProcess run = startCommand("timeout 1h perftest -l" + UNBOUNDED).awaitProgressRow();

        run.sendSignal("ALRM");

        assertThat(run.assertExitCode(124).getStdout()).containsPattern("Final: +\\d");
        assertPartialResult("this is a partial result");
    }

    @Test
    void sigintWritesPartialResultOfEveryFlow() {
        TestProcess run = startPerftest("-l" + UNBOUNDED + "-t tag_bw --bidir --load '-t tag_lat --reverse -w 0'")
                .awaitOutput("[forward 0]")
                .awaitOutput("[reverse 0]");

        run.sendSignal("INT");

        run.assertExitCode(130);
        assertThat(readResults("run.json"))
                .hasSize(3)
                .allMatch(result -> result.number(Column.LOST) == 0 && result.number(Column.RECEIVED) > 0);
    }

    @Test
    void sigtermToBothRanksWritesPartialResult() {
        String run =
                " perftest 127.0.0.1 --bind 127.0.0.1 -t tag_lat -w 0 -n 0 -E sleep --interval 50ms --json run.json -p "
                        + findFreePort();
        TestProcess server = startCommand("env PMI_SIZE=2 PMI_RANK=0" + run);
        TestProcess client = startCommand("env PMI_SIZE=2 PMI_RANK=1" + run).awaitProgressRow();

        startShell("kill " + server.process.pid() + " " + client.process.pid()).assertExitCode(0);

        server.assertExitCode(143);
        assertThat(client.awaitExit()).isIn(1, 143);
        assertThat(readResults("run.json").getFirst().columns())
                .containsEntry(Column.STATUS, "ok")
                .containsEntry(Column.LOST, 0L);
    }
}
