package perftest.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.control.PeerLostException;
import perftest.report.file.JsonFile;
import perftest.report.file.SavedRun;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.InputException;

class InterleaveTest {
    private static final String BATCH = "a -s 1 --trials 3\nb -s 2\nc -s 3 --trials 2\n";

    @TempDir
    Path directory;

    private ScriptedServer server = new ScriptedServer();

    private RunStatus run(String batch, boolean interleaved) throws IOException {
        RunPlan plan = new PlanBuilder()
                .addOptions("-x shm -t tag_lat -n 100")
                .addBatchFile(
                        Files.writeString(directory.resolve("batch"), batch).toString())
                .build();
        return server.run(
                plan,
                new PlanRunner(plan)
                        .setInterleaved(interleaved)
                        .setResumeFile(getJsonFile())
                        .addReport(ReportFormat.JSON, getJsonFile()));
    }

    private Path getJsonFile() {
        return directory.resolve("run.json");
    }

    private void throwInTrial(int trialNumber, Failure failure) {
        server.trialHook = number -> {
            if (number == trialNumber) {
                throw failure;
            }
        };
    }

    @Test
    void trialsAlternateAndRowsAreInPlanOrder() throws IOException {
        assertThat(run(BATCH, true)).isEqualTo(RunStatus.OK);

        assertThat(server.trialSizes).containsExactly(1L, 2L, 3L, 1L, 3L, 1L);
        assertThat(server.listColumn(Column.NAME)).containsExactly("a", "b", "c");
        assertThat(SavedRun.read(getJsonFile()).results())
                .extracting(Result::name)
                .containsExactly("a", "b", "c");
    }

    @Test
    void rowsEqualThoseOfARunThatIsNotInterleaved() throws IOException {
        String batch = BATCH + """
                both -s 4 --bidir --trials 4
                skipped -s 5 -K x --trials 2
                steady -s 600 --trials auto
                unsteady -s 7 --trials auto --steady-limit 2s
                """;
        run(batch, false);
        List<String> expected =
                server.results.stream().map(JsonFile::formatLine).toList();
        assertThat(server.listColumn(Column.TRIALS)).containsExactly("3", "1", "2", "4", "4", "", "25", "10");
        Files.delete(getJsonFile());
        server = new ScriptedServer();

        run(batch, true);

        assertThat(server.results).extracting(JsonFile::formatLine).isEqualTo(expected);
    }

    @Test
    void failedTestLeavesTheRotation() throws IOException {
        throwInTrial(4, new Failure("scripted failure"));

        assertThat(run(BATCH, true)).isEqualTo(RunStatus.FAILED);

        assertThat(server.trialSizes).containsExactly(1L, 2L, 3L, 1L, 3L);
        assertThat(server.listColumn(Column.STATUS)).containsExactly("failed", "ok", "ok");
    }

    @ParameterizedTest
    @CsvSource({"1,1,yes", "3,1 1 1,yes no yes", "4,2 1 1,yes no yes", "6,3 1 2,yes no no"})
    void signalMakesPartialRowsOfTheMeasuredTrials(int lastTrialNumber, String expectedTrials, String expectedPartial)
            throws IOException {
        server.trialHook = number -> server.stopRequested = number == lastTrialNumber;

        assertThat(run(BATCH, true)).isEqualTo(RunStatus.INTERRUPTED);

        assertThat(server.listColumn(Column.TRIALS)).containsExactly(expectedTrials.split(" "));
        assertThat(server.listColumn(Column.PARTIAL)).containsExactly(expectedPartial.split(" "));
    }

    @Test
    void lostServerKeepsTheFinishedTrialsOfEveryTest() {
        throwInTrial(5, new PeerLostException("the server was lost"));

        assertThatThrownBy(() -> run(BATCH, true)).hasMessage("the server was lost");

        assertThat(server.listColumn(Column.STATUS)).containsExactly("ok", "ok", "ok");
        assertThat(server.listColumn(Column.TRIALS)).containsExactly("2", "1", "1");
        assertThat(server.listColumn(Column.PARTIAL)).containsExactly("yes", "no", "yes");
    }

    @ParameterizedTest
    @CsvSource({"1,4,''", "0,3,placement"})
    void trialWithMovedCpusIsRetriedOrMarksItsRow(int retries, String expectedAttempts, String expectedMark)
            throws IOException {
        server.movedTrialNumber = 4;

        run(BATCH.replace("-s 1", "-s 1 --retries " + retries), true);

        assertThat(server.listColumn(Column.TRIALS)).containsExactly("3", "1", "2");
        assertThat(server.listColumn(Column.ATTEMPTS)).containsExactly(expectedAttempts, "1", "2");
        assertThat(server.listColumn(Column.DISTURBED)).containsExactly(expectedMark, "", "");
    }

    @Test
    void killedRunKeepsTheTestsThatFinishedBeforeAnEarlierOne() throws IOException {
        // The file at the start of each trial, which is what a kill would leave.
        List<String> snapshots = new ArrayList<>();
        server.trialHook = _ -> snapshots.add(contentOf(getJsonFile().toFile(), UTF_8));
        run(BATCH, true);
        Files.writeString(getJsonFile(), snapshots.getLast());
        server = new ScriptedServer();

        run(BATCH, true);

        assertThat(server.trialSizes).containsExactly(1L, 1L, 1L);
        assertThat(server.listColumn(Column.NAME)).containsExactly("a", "b", "c");
    }

    @Test
    void planWithoutTrialsGetsANotice() throws IOException {
        run("a -s 1\nb -s 2\n", true);

        assertThat(server.notices).singleElement().asString().startsWith("--interleave has no effect");
    }

    @Test
    void planAboveTheLimitIsRefusedBeforeConnecting() {
        assertThatThrownBy(() -> run("a\n".repeat(Interleaver.MAX_TESTS + 1), true))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("at most 10000 tests");
        assertThat(server.connected).isFalse();
    }
}
