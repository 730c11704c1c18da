package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.waitUntil;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.measure.Samples;
import perftest.result.Result;
import perftest.spec.Column;

/** The intervals of the JSON file, {@code --intervals} and {@code --hlog} add up to their result. */
class IntervalsIT extends CommandTestBase {
    private static final String OPTIONS =
            " -w 0 -f --interval 50ms --json ./run.json --intervals ./run.csv --hlog ./run.hlog";

    private List<CSVRecord> readRows(String name) throws IOException {
        return CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(readFile(directory.resolve("run.csv"))))
                .stream()
                .filter(row -> row.get("name").equals(name))
                .toList();
    }

    private Map<String, Long> countSamplesByTag() throws IOException {
        Map<String, Long> counts = new HashMap<>();
        try (HistogramLogReader reader =
                new HistogramLogReader(directory.resolve("run.hlog").toFile())) {
            while (reader.nextIntervalHistogram() instanceof Histogram histogram) {
                counts.merge(histogram.getTag(), histogram.getTotalCount(), Long::sum);
            }
        }
        return counts;
    }

    private void assertIntervalsAddUp() throws IOException {
        for (Result result : readResults("run.json")) {
            List<CSVRecord> rows = readRows(result.name());
            assertThat(rows.getLast().get("trial")).isEqualTo(result.text(Column.TRIALS));
            assertThat(countSamplesByTag())
                    .containsEntry(
                            result.name(), Samples.decode(result.histogram()).getTotalCount());
            assertThat(readFile(directory.resolve("run.hlog"))
                            .lines()
                            .filter(line -> line.startsWith("Tag=" + result.name() + ",")))
                    .hasSameSizeAs(rows);
            assertThat(rows).extracting(row -> row.get("max_us")).contains(result.text(Column.MAX_US));
            assertThat(result.intervals().stream()
                            .mapToDouble(period -> period.number(Column.MAX_US))
                            .filter(Double::isFinite)
                            .max())
                    .hasValue(result.number(Column.MAX_US));
            double expectedLost = result.has(Column.REORDERED) ? result.number(Column.LOST) : Double.NaN;
            assertThat(result.intervals().stream()
                            .mapToDouble(period -> period.number(Column.LOST))
                            .sum())
                    .usingComparator(Double::compare)
                    .isEqualTo(expectedLost);
            assertThat(rows.stream()
                            .mapToDouble(
                                    row -> row.get("lost").isEmpty() ? Double.NaN : Long.parseLong(row.get("lost")))
                            .sum())
                    .usingComparator(Double::compare)
                    .isEqualTo(expectedLost);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-t tag_lat -T 2 --reverse --trials 2 --duration 200ms",
                "-t tag_bw -x udp --rcvbuf 4K --bidir --duration 200ms",
                "-t tag_lat --connections 4 --load '-t tag_bw --bitrate 8M' --duration 200ms",
                "-t tag_lat -x shm --rate 1000 -n 120 --sweep size=8,16 --trials 2 --interleave"
            })
    void intervalsAddUpToTheResult(String test) throws IOException {
        startInProcessPair(test + OPTIONS).assertExitCode(0);

        assertIntervalsAddUp();
    }

    @Test
    void trialInItsOwnJvmReportsItsIntervals() throws IOException {
        startPerftest("-l --jvm=-Xmx128m -t tag_lat --duration 200ms" + OPTIONS).assertExitCode(0);

        assertIntervalsAddUp();
    }

    @Test
    void clusterRunIsRefusedBeforeTheFileIsOpened() {
        Invocation run = startInProcess("--hosts 127.0.0.1,127.0.0.1 --dry-run --intervals ./run.csv")
                .assertExitCode(2);

        assertThat(run.getStderr()).contains("--intervals cannot record pairs of hosts");
        assertThat(directory.resolve("run.csv")).doesNotExist();
    }

    @Test
    @Tag("system")
    void stoppedServerShowsAsEmptyRowsAndThenAMaximum() throws IOException {
        TestProcess server = startServer("");
        TestProcess client = startClient(server.awaitPort(), "-t tag_lat -E sleep --duration 10m" + OPTIONS);
        waitUntil("a row with samples", () -> hasRows("[^,]+,[^,]+,[^,]+,[^,]+,[^,]+,\\d.*\n"));

        server.sendSignal("STOP");
        waitUntil("10 rows without samples", () -> hasRows("(.*,0,0,,,,.*\n){10}"));
        server.sendSignal("CONT");
        waitUntil("a row after the stall", () -> hasRows("(.*,0,0,,,,.*\n){10}.*,[\\d.]+,[\\d.]+,\\d{6,}[\\d.]*,,"));
        client.sendSignal("INT");

        client.assertExitCode(130);
        assertIntervalsAddUp();
    }

    private boolean hasRows(String regex) {
        return Files.exists(directory.resolve("run.csv"))
                && Pattern.compile(regex)
                        .matcher(readFile(directory.resolve("run.csv")))
                        .find();
    }
}
