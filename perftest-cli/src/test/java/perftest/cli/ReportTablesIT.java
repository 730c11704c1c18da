package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code report} prints what the live run printed. */
class ReportTablesIT extends CommandTestBase {
    private static final String TEST = "-w 0 -n 10 -E sleep --json ./run.json ";

    private String runReport(String arguments) {
        return startInProcess("report " + arguments).assertExitCode(0).getStdout();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-f -N -X", "-f -v --units bits", "-f --brief -X"})
    void tableEqualsTheLiveOne(String style) {
        writeFile("lines", """
                failed  -t tag_lat --congestion nonesuch
                trials  -t tag_lat --trials 3 --require 'p99_us>0'
                both    -t tag_lat --bidir
                a-long-name-of-a-skipped-stream  -t tag_bw -m cuda --bidir
                """);
        String live = startInProcessPair(TEST + "-R 99 -b ./lines --sweep size=8,9 " + style)
                .assertExitCode(1)
                .getStdout();
        assertThat(live).contains("trials");
        assertThat(runReport("./run.json " + style)).isEqualTo(live);
    }

    @Test
    void onlyTestIsNamedUnlessFinalIsGiven() {
        String live =
                startInProcessPair(TEST + "-t tag_lat -f").assertExitCode(0).getStdout();
        assertThat(runReport("./run.json -f")).isEqualTo(live).doesNotContain("tag_lat");
        assertThat(runReport("./run.json")).contains("\ntag_lat ");
    }

    @Test
    void severalRunsShareAHeaderOnlyIfItIsTheSame() {
        String live = startInProcessPair(TEST + "--sweep size=8 -fv")
                .assertExitCode(0)
                .getStdout();
        String run = readFile(directory.resolve("run.json"));
        writeFile("plugin.json", run.replace("\"transport\":\"tcp\"", "\"transport\":\"unloaded\""));
        writeFile("other.json", run.replace("\"levels\":[\"size\"]", "\"levels\":[\"sizes\"]"));
        List<String> lines = live.lines().toList();
        assertThat(runReport("./run.json ./plugin.json ./other.json -v").lines())
                .containsExactly(
                        lines.get(0), lines.get(1), lines.get(1), lines.get(0).replace("size", "sizes"), lines.get(1));
        assertThat(runReport("./run.json ./other.json --csv - --columns run,sizes,size"))
                .isEqualTo("run,sizes,size\nrun,,8\nother,8,8\n");
        assertThat(runReport("./run.json -v --csv ./run.csv")).isEqualTo(live);
        assertThat(startInProcess("report ./run.json -v --brief")
                        .assertExitCode(2)
                        .getStderr())
                .contains("only one of");
    }

    @Test
    void checkRunPrintsItsScreenUnlessATableIsRequested() {
        startInProcessPair(TEST + "-b types").assertExitCode(0);
        String run = readFile(directory.resolve("run.json"));
        writeFile(
                "check.json",
                run.replace("[\"perftest\",", "[\"perftest\",\"check\",\"--expect=1k\",")
                        .replace("\"name\":\"bw\"", "\"name\":\"tcp-forward\""));
        assertThat(runReport("./check.json")).contains("Client to server", "NO VERDICT: of 1 kbit/s");
        assertThat(runReport("./check.json -f")).contains("\ntcp-forward ").doesNotContain("Client to server");
    }
}
