package perftest.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.report.Report;
import perftest.report.file.SavedRun;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.InputException;

class ResumeTest {
    /** Has a repeated name, a name that CSV quotes, and tests with several rows. */
    private static final String BATCH = """
            same -s 1
            same -s 2
            'größe,"3"' -s 3 --bidir
            loaded -s 4 --load '-t tag_bw'
            last -s 5
            """;

    private static final List<Long> SIZE_BY_ROW = List.of(1L, 2L, 3L, 3L, 4L, 4L, 5L);

    @TempDir
    Path directory;

    private Path json;
    private ScriptedServer server = new ScriptedServer();

    @BeforeEach
    void selectFile() {
        json = directory.resolve("run.json");
    }

    private PlanBuilder createBuilder(String batch) throws IOException {
        return new PlanBuilder()
                .addOptions("-t tag_lat -n 100")
                .addBatchFile(
                        Files.writeString(directory.resolve("batch"), batch).toString());
    }

    private RunStatus resume(PlanBuilder builder) {
        RunPlan plan = builder.build();
        return server.run(
                plan,
                new PlanRunner(plan)
                        .setResumeFile(json)
                        .addReport(ReportFormat.JSON, json)
                        .addReport(ReportFormat.CSV, directory.resolve("run.csv"))
                        .addReport(ReportFormat.TIMELINE, directory.resolve("timeline.csv")));
    }

    /** Later runs measure another latency, which shows whether a row was kept. */
    private void replaceServer() {
        server = new ScriptedServer();
        server.latencyNs = (size, _) -> 7000 * size;
    }

    private void runWithFailure(int failingTrialNumber) throws IOException {
        server.trialHook = number -> {
            if (number == failingTrialNumber) {
                throw new Failure("scripted failure");
            }
        };
        assertThat(resume(createBuilder(BATCH))).isEqualTo(RunStatus.FAILED);
        replaceServer();
    }

    /** {@code -Dresume.offsetCount=N} tries more offsets. */
    @Test
    void fileTruncatedAtAnyOffsetLosesAndRepeatsNoFinishedTest() throws IOException {
        PlanBuilder builder = createBuilder(BATCH);
        resume(builder);
        List<String> expectedNames = server.listColumn(Column.NAME);
        List<String> originalLines = Files.readAllLines(json);
        byte[] original = Files.readAllBytes(json);
        List<Integer> lineEnds = IntStream.range(0, original.length)
                .filter(offset -> original[offset] == '\n')
                .boxed()
                .toList();
        Set<Integer> offsets = new TreeSet<>(List.of(0, 1, 12, 13, 14));
        lineEnds.forEach(end -> offsets.addAll(List.of(end - 1, end, end + 1, Math.min(end + 2, original.length))));
        // The offsets within multi-byte characters.
        IntStream.range(0, original.length)
                .filter(offset -> original[offset] < 0)
                .limit(8)
                .forEach(offsets::add);
        new Random(1)
                .ints(Integer.getInteger("resume.offsetCount", 40), 0, original.length)
                .forEach(offsets::add);

        for (int offset : offsets) {
            Files.write(json, Arrays.copyOf(original, offset));
            replaceServer();
            assertThat(resume(builder)).isEqualTo(RunStatus.OK);

            int wholeRowCount =
                    (int) lineEnds.stream().skip(1).filter(end -> end <= offset).count();
            List<Long> expectedSizes =
                    SIZE_BY_ROW.stream().skip(wholeRowCount).distinct().toList();
            int keptRowCount = expectedSizes.isEmpty() ? wholeRowCount : SIZE_BY_ROW.indexOf(expectedSizes.getFirst());
            assertThat(server.trialSizes).as("offset %d", offset).isEqualTo(expectedSizes);
            assertThat(Files.readAllLines(json).subList(1, 1 + keptRowCount))
                    .isEqualTo(originalLines.subList(1, 1 + keptRowCount));
            assertThat(SavedRun.read(json).results()).extracting(Result::name).isEqualTo(expectedNames);
            assertThat(server.listColumn(Column.NAME)).isEqualTo(expectedNames);
            assertThat(Files.readAllLines(directory.resolve("run.csv"))).hasSize(1 + expectedNames.size());
        }
    }

    @Test
    void failedTestRunsAgainAndEveryOutputIsInPlanOrder() throws IOException {
        runWithFailure(3);
        Files.setPosixFilePermissions(json, PosixFilePermissions.fromString("rw-r-----"));

        assertThat(resume(createBuilder(BATCH))).isEqualTo(RunStatus.OK);

        assertThat(server.trialSizes).containsExactly(3L);
        assertThat(server.listColumn(Column.MEAN_US))
                .startsWith("0.101", "0.201", "21", "21", "0.401")
                .endsWith("0.501");
        assertThat(SavedRun.read(json).results())
                .extracting(result -> result.text(Column.MEAN_US))
                .isEqualTo(server.listColumn(Column.MEAN_US));
        assertThat(Files.readAllLines(directory.resolve("timeline.csv")))
                .extracting(line -> line.replaceFirst(".*(SIZE.|kind).*", "$1"))
                .containsExactly("kind", "SIZE1", "SIZE2", "SIZE3", "SIZE4", "SIZE5");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(json)))
                .isEqualTo("rw-r-----");
        assertThat(directory.toFile().list()).containsOnly("batch", "run.json", "run.csv", "timeline.csv");
    }

    @Test
    void resumedRunThatIsKilledKeepsItsOldAndNewRows() throws IOException {
        runWithFailure(2);
        List<String> lines = Files.readAllLines(json);
        Files.write(json, lines.subList(0, lines.size() - 1));
        // The file at the start of each trial, which is what a kill would leave.
        List<String> snapshots = new ArrayList<>();
        server.trialHook = _ -> snapshots.add(contentOf(json.toFile(), UTF_8));
        resume(createBuilder(BATCH));
        Files.writeString(json, snapshots.get(1));
        replaceServer();

        resume(createBuilder(BATCH));

        assertThat(server.trialSizes).containsExactly(5L);
        assertThat(SavedRun.read(json).results())
                .extracting(result -> result.text(Column.MEAN_US))
                .startsWith("0.101", "14", "0.301");
    }

    @Test
    void interruptedResumeReportsTheLaterKeptRowsAndItsPartialRowRunsAgain() throws IOException {
        runWithFailure(1);
        server.trialHook = _ -> server.stopRequested = true;

        assertThat(resume(createBuilder(BATCH))).isEqualTo(RunStatus.INTERRUPTED);
        assertThat(server.listColumn(Column.PARTIAL)).containsExactly("yes", "no", "no", "no", "no", "no", "no");

        replaceServer();
        assertThat(resume(createBuilder(BATCH))).isEqualTo(RunStatus.OK);
        assertThat(server.trialSizes).containsExactly(1L);
    }

    @Test
    void resultReachesTheJsonFileAfterTheLogsHaveSavedIt() throws IOException {
        RunPlan plan = createBuilder("a\nb").build();
        List<Long> lineCounts = new ArrayList<>();
        Report log = new Report() {
            @Override
            public void flush() {
                lineCounts.add(contentOf(json.toFile(), UTF_8).lines().count());
            }

            @Override
            public void close() {}
        };

        server.run(plan, new PlanRunner(plan).addReport(ReportFormat.JSON, json).addReport(log));

        assertThat(lineCounts).containsExactly(0L, 2L);
    }

    @Test
    void rowsOutsideTheSelectionAreKept() throws IOException {
        resume(createBuilder(BATCH).addNamePattern("la*"));
        replaceServer();
        server.trialHook = _ -> {
            throw new Failure("scripted failure");
        };
        resume(createBuilder(BATCH).addNamePattern("loaded"));
        replaceServer();

        assertThat(resume(createBuilder(BATCH).addNamePattern("same"))).isEqualTo(RunStatus.FAILED);

        assertThat(server.trialSizes).containsExactly(1L, 2L);
        assertThat(SavedRun.read(json).results())
                .extracting(result -> result.name() + " " + result.text(Column.STATUS))
                .containsExactly("same ok", "same ok", "loaded failed", "last ok");
    }

    @Test
    void keptRowsGetTheCurrentBoundsWithoutAServer() throws IOException {
        resume(createBuilder(BATCH));
        replaceServer();

        assertThat(resume(createBuilder(BATCH).addOptions("--require mean_us<0.45")))
                .isEqualTo(RunStatus.BOUND_MISSED);
        assertThat(server.connected).isFalse();
        assertThat(SavedRun.read(json).results())
                .extracting(result -> result.text(Column.VERDICT))
                .containsExactly("pass", "pass", "pass", "pass", "pass", "", "fail");

        assertThat(resume(createBuilder(BATCH))).isEqualTo(RunStatus.OK);
    }

    @Test
    void fileThatAnEditorSavedIsResumed() throws IOException {
        resume(createBuilder(BATCH));
        List<String> lines = new ArrayList<>(Files.readAllLines(json));
        lines.remove(2);
        Files.writeString(json, "\uFEFF" + String.join("\r\n\r\n", lines));
        replaceServer();

        resume(createBuilder(BATCH));

        assertThat(server.trialSizes).containsExactly(2L);
        assertThat(SavedRun.read(json).results()).hasSize(SIZE_BY_ROW.size());
    }

    private void assertRefused(PlanBuilder builder, String expectedMessage) throws IOException {
        List<Path> files = List.of(json, directory.resolve("run.csv"), directory.resolve("timeline.csv"));
        List<String> expectedContents = new ArrayList<>();
        for (Path file : files) {
            expectedContents.add(Files.readString(file));
        }
        assertThatThrownBy(() -> resume(builder))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(expectedMessage);
        assertThat(files).extracting(Files::readString).isEqualTo(expectedContents);
        assertThat(server.trialSizes).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "last -s 5|last -s 6|in test 'last', --size is '5' in the file and '6' now",
                "last -s 5|last -s 5 --trials 2|--trials is not set in the file and '2' now",
                "loaded|idle|test 4 is 'loaded' in the file and 'idle' now",
                "last -s 5|#|the test count is 5 in the file and 4 now"
            })
    void fileOfAnotherPlanIsRefusedAndUnchanged(String oldText, String newText, String expectedMessage)
            throws IOException {
        runWithFailure(2);
        assertRefused(createBuilder(BATCH.replace(oldText, newText)), expectedMessage);
    }

    @Test
    void differenceAfterTheListedTestsIsRefused() throws IOException {
        resume(createBuilder("only").addSweep("size=1..1000+1,2000").addNamePattern("only/1"));
        replaceServer();
        assertRefused(createBuilder("only").addSweep("size=1..1000+1,2001"), "a test after the first 1000 differs");
    }

    @ParameterizedTest
    @ValueSource(strings = {"host", "version"})
    void anotherServerIsRefused(String key) throws IOException {
        runWithFailure(2);
        server.machine.put(key, "other");
        assertRefused(createBuilder(BATCH), "the server's " + key + " is");
    }

    @Test
    void anotherKernelIsAWarning() throws IOException {
        runWithFailure(2);
        server.machine.put("kernel", "7.0");

        assertThat(resume(createBuilder(BATCH))).isEqualTo(RunStatus.OK);
        assertThat(server.notices).anyMatch(notice -> notice.startsWith("the server's kernel is '6.1' in the file"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "(?s).+|notes|this is not a saved run",
                "\"plan\"|\"other\"|the file records no plan",
                "\"test_index\":4|\"test_index\":5|run.json:7: test_index is 5",
                ",\"test_index\":0}|,|run.json:2: the line is not JSON"
            })
    void damagedOrForeignFileIsRefused(String regex, String replacement, String expectedMessage) throws IOException {
        runWithFailure(3);
        Files.writeString(json, Files.readString(json).replaceFirst(regex, replacement));
        assertRefused(createBuilder(BATCH), expectedMessage);
    }

    @Test
    void jsonThatWasWrittenToAStreamIsResumed() throws IOException {
        RunPlan plan = createBuilder(BATCH).addNamePattern("same").build();
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        server.run(plan, new PlanRunner(plan).addReport(ReportFormat.JSON, stream));
        Files.write(json, stream.toByteArray());
        replaceServer();

        resume(createBuilder(BATCH));

        assertThat(server.trialSizes).containsExactly(3L, 4L, 5L);
    }
}
