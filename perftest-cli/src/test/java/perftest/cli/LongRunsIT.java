package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.Samples;
import perftest.result.Result;
import perftest.spec.Column;

/** {@code --only}, {@code --resume} and {@code --interleave} on the command line. */
class LongRunsIT extends CommandTestBase {
    private static final String SWEEP = "-t tag_lat -n 20 -w 0 -E sleep --sweep size=8,64,640 ";

    @Test
    void dryRunListsTheSelectedTests() {
        String output = startInProcess(SWEEP + "--dry-run --only 8 --only '*40'")
                .assertExitCode(0)
                .getStdout();

        assertThat(output.lines()).extracting(line -> line.split(" ")[0]).containsExactly("8", "640");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "-l --only 8 --only 6?|'6?' matches no test; the plan has '8', '64', '640'",
                "-l --resume|--resume needs --json FILE",
                "-l --resume --json -|--resume needs a regular file",
                "-l --resume --json /dev/null|--resume needs a regular file",
                "--hosts a,b --dry-run --interleave|--interleave needs one server"
            })
    void invalidUseIsRefused(String arguments, String expectedMessage) {
        assertThat(startInProcess(SWEEP + arguments).assertExitCode(2).getStderr())
                .contains(expectedMessage)
                .hasLineCount(1);
    }

    @Test
    void resumedInterleavedRunWritesAllRowsToEveryOutput() throws IOException {
        String arguments = SWEEP + "--trials 2 --interleave --resume --json ./run.json ";
        startInProcessPair(arguments + "--only 64").assertExitCode(0);
        Path json = directory.resolve("run.json");
        String keptLine = Files.readAllLines(json).get(1);

        Invocation client = startInProcessPair(arguments + "-f -v --csv ./run.csv --hlog ./run.hlog --html ./run.html")
                .assertExitCode(0);

        assertThat(client.getStderr())
                .containsSubsequence(
                        "kept 1 of 3 tests, 2 to run", "8: trial 1", "640: trial 1", "8: trial 2", "640: trial 2");
        assertThat(client.getStdout().lines().skip(1))
                .extracting(line -> line.split(",")[0])
                .containsExactly("8", "64", "640");
        assertThat(Files.readAllLines(json)).hasSize(4).element(2).isEqualTo(keptLine);
        assertThat(readResults("run.json")).allMatch(result -> result.number(Column.ITERATIONS) == 40);
        assertThat(readFile(directory.resolve("run.csv"))).containsSubsequence("\n8,", "\n64,", "\n640,");
        assertThat(readFile(directory.resolve("run.hlog"))).contains("Tag=8,", "Tag=64,", "Tag=640,");
        assertThat(Pattern.compile("\"name\":\"(\\d+)\"")
                        .matcher(readFile(directory.resolve("run.html")))
                        .results()
                        .map(match -> match.group(1))
                        .distinct())
                .containsExactly("8", "64", "640");

        assertThat(startInProcess("127.0.0.1 --unpinned " + arguments)
                        .assertExitCode(2)
                        .getStderr())
                .contains("--unpinned is not set in the file and 'on' now");
    }

    @Test
    void resumedRunDropsAnotherRunsIntervalsAndNamesTheFilesThatLackKeptResults() {
        String test = "-t tag_lat -n 20 -w 0 -E sleep --intervals ./intervals.csv --sweep size=8";
        startInProcessPair(test + ",16 --only 8 --json ./run.json").assertExitCode(0);
        startInProcessPair(test + " -x shm").assertExitCode(0);

        Invocation client = startInProcessPair(test + ",16 --json ./run.json --resume --samples ./samples.csv")
                .assertExitCode(0);

        assertThat(readFile(directory.resolve("intervals.csv")))
                .contains("\n16,")
                .doesNotContain("\n8,");
        assertThat(client.getStderr())
                .contains("intervals.csv has no lines for 1 of the kept results, such as 8")
                .contains("samples.csv has no lines for 1 of the kept results, such as 8");
    }

    @Test
    void resumedRunRetainsTheIntervalsOfTheKeptTests() throws IOException {
        String arguments = "-t tag_lat -w 0 -E sleep --duration 100ms --interval 10ms --sweep size=1..4+1 -f --resume"
                + " --json ./run.json --hlog ./run.hlog --intervals ./intervals.csv";
        startInProcessPair(arguments).assertExitCode(0);
        List<String> histograms = Files.readAllLines(directory.resolve("run.hlog"));
        List<String> intervals = Files.readAllLines(directory.resolve("intervals.csv"));
        // Test 2 has no result, and a kill has cut the last histogram of test 4.
        List<String> results = new ArrayList<>(Files.readAllLines(directory.resolve("run.json")));
        results.remove(2);
        Files.write(directory.resolve("run.json"), results);
        String log = readFile(directory.resolve("run.hlog"));
        writeFile("run.hlog", log.substring(0, log.length() - 10));

        startInProcessPair(arguments).assertExitCode(0);

        List<String> newHistograms = Files.readAllLines(directory.resolve("run.hlog"));
        assertThat(newHistograms)
                .containsAll(filterLines(histograms, "(Tag=[13],|#).*"))
                .doesNotContainAnyElementsOf(filterLines(histograms, "Tag=2,.*"));
        assertThat(filterLines(newHistograms, "Tag=.*"))
                .isSortedAccordingTo(Comparator.comparing(line -> line.charAt(4)));
        for (Result result : readResults("run.json")) {
            assertThat(filterLines(newHistograms, "Tag=" + result.name() + ",.*").stream()
                            .mapToLong(line -> Samples.decode(line.substring(line.lastIndexOf(',') + 1))
                                    .getTotalCount())
                            .sum())
                    .isEqualTo(Samples.decode(result.histogram()).getTotalCount());
        }
        List<String> newIntervals = Files.readAllLines(directory.resolve("intervals.csv"));
        assertThat(newIntervals)
                .containsAll(filterLines(intervals, "[134],.*"))
                .doesNotContainAnyElementsOf(filterLines(intervals, "2,.*"));
        assertThat(newIntervals.stream().map(line -> line.split(",")[0]).distinct())
                .containsExactly("name", "1", "2", "3", "4");
    }

    private static List<String> filterLines(List<String> lines, String regex) {
        return lines.stream().filter(line -> line.matches(regex)).toList();
    }

    @Test
    void runIsResumedAfterSigkill() {
        String arguments = "-t tag_lat -w 0 -E sleep --duration 300ms --sweep size=1..6+1 -f --resume --json run.json";
        TestProcess killed = startClient(startInProcessServer("").awaitPort(), arguments);
        killed.awaitOutput("\n2 ");
        killed.sendSignal("KILL");
        killed.awaitExit();
        List<Result> finished = readResults("run.json");

        startClient(startInProcessServer("").awaitPort(), arguments).assertExitCode(0);

        assertThat(finished).hasSizeGreaterThanOrEqualTo(2);
        assertThat(readResults("run.json"))
                .startsWith(finished.toArray(Result[]::new))
                .extracting(Result::name)
                .containsExactly("1", "2", "3", "4", "5", "6");
    }
}
