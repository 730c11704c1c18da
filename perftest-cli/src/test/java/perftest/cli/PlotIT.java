package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --plot} on a run and on {@code report}. */
class PlotIT extends CommandTestBase {
    private static final String SWEEP = "-w 0 -n 20 -E sleep -f --sweep test=tag_lat,tag_bw --sweep size=8,4K ";

    @Test
    void runAndReportDrawTheSameFigure() {
        startInProcessPair(SWEEP + "--trials 3 --units bits --json ./run.json --plot ./run.svg")
                .assertExitCode(0);
        startInProcess("report ./run.json --units bits --plot ./report.SVG").assertExitCode(0);

        assertThat(startInProcess("report ./run.json --plot ./bytes.svg")
                        .assertExitCode(0)
                        .getStdout())
                .isEmpty();
        assertThat(readFile(directory.resolve("bytes.svg"))).contains("bandwidth (MiB/s)");
        assertThat(readFile(directory.resolve("run.svg")))
                .contains("tag_lat p99", "bandwidth (Mbit/s)", ">4K<", "class=\"error-bar\"")
                .isEqualTo(readFile(directory.resolve("report.SVG")));
    }

    @Test
    void terminalChartsFollowTheTable() {
        Invocation run =
                startInProcessPair(SWEEP + "--brief --json ./run.json --plot -").assertExitCode(0);
        Invocation report = startInProcess("report ./run.json --brief --plot -").assertExitCode(0);

        for (String output : new String[] {run.getStdout(), report.getStdout()}) {
            assertThat(output)
                    .containsSubsequence(
                            "tag_bw/4096", "Latency against message size", "○ tag_lat p99", "bandwidth (MiB/s)");
            assertThat(output.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80));
        }
    }

    @Test
    void unitsAloneDoNotSelectTheTable() {
        startInProcessPair("-t tag_bw -w 0 -n 100 --json ./run.json").assertExitCode(0);

        Invocation report = startInProcess("report ./run.json --units bits --plot ./run.svg")
                .assertExitCode(0);

        assertThat(report.getStdout()).isEmpty();
        assertThat(readFile(directory.resolve("run.svg"))).contains("bandwidth (Mbit/s)");
    }

    @Test
    void interruptedRunIsDrawnAndMarked() {
        InProcessCommand run = startInProcessPair("-t tag_lat -w 0 -n 0 -E sleep --interval 20ms --plot ./run.svg")
                .awaitProgressRow();

        run.sendInterrupt();

        run.assertExitCode(130);
        assertThat(readFile(directory.resolve("run.svg"))).contains("Tail latency", "disturbed or partial", "</svg>");
    }

    @Test
    void existingFileIsKeptIfNothingWasMeasured() {
        writeFile("run.svg", "old");

        Invocation run = startInProcessPair("-t tag_lat -T 999 --json ./run.json --plot ./run.svg")
                .assertExitCode(1);
        Invocation report = startInProcess("report ./run.json --plot ./run.svg").assertExitCode(1);

        assertThat(run.getStderr()).contains("--plot has nothing to draw");
        assertThat(report.getStderr()).contains("--plot has nothing to draw").hasLineCount(1);
        assertThat(directory.resolve("run.svg")).hasContent("old");
    }

    @ParameterizedTest
    @CsvSource({
        "--plot ./run.png, ends in .svg",
        "--plot ./missing/run.svg, cannot write",
        "--plot - --json -, already uses standard output"
    })
    void invalidDestinationIsRefusedBeforeAnythingRuns(String options, String message) {
        writeFile("run.csv", "old");

        Invocation run = startInProcess("-l --csv ./run.csv " + options).assertExitCode(2);

        assertThat(run.getOutput()).contains("--plot", message).hasLineCount(1);
        assertThat(directory.resolve("run.csv")).hasContent("old");
    }
}
