package perftest.report.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.analysis.Measurements;
import perftest.io.TextOutput;
import perftest.report.Report;
import perftest.report.html.HtmlReport;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.spec.InputException;

class ResultFilesTest {
    private static final RunInfo RUN = new RunInfo(
            List.of("perftest"),
            Instant.ofEpochSecond(86_400),
            List.of("level"),
            Map.of("cpu", "a"),
            Map.of(),
            List.of());
    private static final Result FAILED = Measurements.createFailedResult("bad", "connection reset");

    @TempDir
    Path directory;

    private Path writeReport(String name, Function<TextOutput, Report> format, Result... results) {
        try (Report report = format.apply(TextOutput.open(directory.resolve(name), () -> false))) {
            report.begin(RUN);
            Stream.of(results).forEach(report::result);
        }
        return directory.resolve(name);
    }

    private SavedRun saveAndRead(String name, Result... results) {
        return SavedRun.read(writeReport(name, JsonFile::new, results));
    }

    @Test
    void csvLeavesUnmeasuredColumnsEmpty() throws IOException {
        String text = Files.readString(
                writeReport("a.csv", CsvFile::new, Measurements.createLatencyResult("@x,\"y\"", 1500), FAILED));
        List<CSVRecord> rows = CSVFormat.RFC4180
                .builder()
                .setHeader()
                .get()
                .parse(new StringReader(text))
                .getRecords();

        assertThat(text)
                .startsWith(
                        "name,status,reason,test,transport,io,size,window,threads,iterations,elapsed_s,latency_kind,mean_us,"
                                + "min_us,p50_us,p90_us,p99_us,p99_9_us,p99_99_us,max_us,bandwidth_mib_s,rate_msg_s,sent,received,lost,trials,");
        assertThat(rows.get(0).toMap())
                .containsEntry("name", "'@x,\"y\"")
                .containsEntry("p99_us", "1.5")
                .containsEntry("reordered", "");
        assertThat(rows.get(1).toMap())
                .containsEntry("status", "failed")
                .containsEntry("reason", "connection reset")
                .containsEntry("mean_us", "");
    }

    @Test
    void jsonRoundTripIsLossless() {
        Result result = Measurements.createLatencyResult("é</script>\n", 1000, 2000, 3000);
        SavedRun saved = saveAndRead("a.json", result, FAILED);

        assertThat(saved.run()).isEqualTo(RUN);
        assertThat(saved.results()).containsExactly(result, FAILED);
    }

    @ParameterizedTest
    @CsvSource({"format-1.json,3", "format-1-sockets.json,1"})
    void runSavedByAReleaseLosesNoField(String fileName, int statusCount) throws Exception {
        Path fixture = Path.of(getClass().getResource(fileName).toURI());
        SavedRun saved = SavedRun.read(fixture);
        List<String> lines = Files.readAllLines(fixture);

        assertThat(saved.results()).hasSize(lines.size() - 1);
        assertThat(saved.results().stream().map(Result::status).distinct()).hasSize(statusCount);
        assertThat(new HashMap<Object, Object>(JsonObject.read(JsonObject.write(JsonCodec.of(saved.run())))
                        .members()))
                .containsAllEntriesOf(JsonObject.read(lines.getFirst()).members());
        for (int i = 0; i < saved.results().size(); i++) {
            Map<Object, Object> reencoded = new HashMap<>(JsonObject.read(
                            JsonObject.write(JsonCodec.of(saved.results().get(i))))
                    .members());
            assertThat(reencoded)
                    .containsAllEntriesOf(JsonObject.read(lines.get(i + 1)).members());
        }
    }

    @Test
    void readsTruncatedFileWithBomAndCrlf() throws IOException {
        String text = Files.readString(writeReport("a.json", JsonFile::new, FAILED, FAILED));
        Path truncated = Files.writeString(
                directory.resolve("cut"),
                "\uFEFF" + text.substring(0, text.length() - 9).replace("\n", "\r\n\r\n"));

        assertThat(SavedRun.read(truncated).results()).containsExactly(FAILED);
        assertThat(SavedRun.read(truncated).truncated()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|not a saved run",
                "name,status|not a saved run",
                "{\"a\":1}|not a saved run",
                "{|not a saved run",
                "{\"type\":\"run\",\"format\":2}|newer release",
                "{\"type\":\"run\",\"format\":\"1\"}|wrong type"
            })
    void rejectsUnsupportedFiles(String text, String cause) throws IOException {
        Path file = Files.writeString(directory.resolve("other"), text);

        assertThatThrownBy(() -> SavedRun.read(file))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("other:1", cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "not a result|the line is not JSON: Unrecognized token",
                "{\"type\":\"result\",}|the line is not JSON: Unexpected character",
                "{\"type\":\"result\"|the line is not JSON: Unexpected end-of-input",
                "[1]|the line is not one JSON object",
                "{} {}|the line is not one JSON object",
                "{\"type\":\"result\",\"name\":\"a\",\"status\":\"ok\",\"histogram\":\"HISTFAAA\"}|invalid histogram: expected HdrHistogram"
            })
    void rejectsInvalidCompleteLastLineWithLineNumber(String line, String cause) throws IOException {
        Path file = saveAndRead("run.json", FAILED).file();
        Files.writeString(file, "\n" + Files.readString(file) + line + "\n");

        assertThatThrownBy(() -> SavedRun.read(file)).hasMessageContaining("run.json:4: " + cause);
    }

    @Test
    void rejectsOutOfRangeValueWithLineNumber() throws IOException {
        Path file = saveAndRead("run.json", Measurements.createLatencyResult("a", 1000))
                .file();
        Files.writeString(file, Files.readString(file).replaceFirst("\"mean_us\":1.0", "\"mean_us\":-35752475"));

        assertThatThrownBy(() -> SavedRun.read(file))
                .hasMessageContaining("run.json:2: mean_us is -35752475, which is out of range");
    }

    @Test
    void histogramLogIsReadableByHdrHistogram() throws IOException {
        Path file = writeReport(
                "a.hlog",
                HistogramLog::new,
                Measurements.createLatencyResult("a b,c", 1500),
                FAILED,
                Measurements.createLatencyResult("d", 700));
        try (HistogramLogReader reader = new HistogramLogReader(file.toFile())) {
            Histogram first = (Histogram) reader.nextIntervalHistogram();

            assertThat(first.getTag()).isEqualTo("a_b_c");
            assertThat(first.getCountAtValue(1500)).isEqualTo(1000);
            assertThat(reader.nextIntervalHistogram().getTag()).isEqualTo("d");
            assertThat(reader.nextIntervalHistogram()).isNull();
        }
    }

    @Test
    void discardRestoresAnOldFileAndDeletesANewOne() throws IOException {
        Path old = Files.writeString(directory.resolve("old"), "previous contents");
        for (String name : List.of("old", "new")) {
            TextOutput output = TextOutput.open(directory.resolve(name), () -> false);
            output.write("partial");
            output.discard();
        }

        assertThat(old).hasContent("previous contents");
        assertThat(directory.toFile().list()).containsExactly("old");
    }

    @Test
    void jsonEscapesFormatControlsAndHtmlBlanksThem() throws IOException {
        String name = "a" + Character.toString(0x202E) + "b" + Character.toString(0xE0041) + "c";
        Result result = Measurements.createLatencyResult(name, 1000);
        Path json = writeReport("run.json", JsonFile::new, result);

        assertThat(Files.readString(json)).isASCII();
        assertThat(SavedRun.read(json).results().getFirst().levels()).containsExactly(name);
        assertThat(Files.readString(writeReport("run.html", out -> new HtmlReport(out, List.of("run")), result)))
                .contains("\"levels\":[\"a b c\"]", "\"name\":\"a b c\"");
    }

    @Test
    void existingFileIsKeptUntilFirstResult() throws IOException {
        Path old = Files.writeString(directory.resolve("old"), "x".repeat(100_000));

        assertThat(writeReport("old", CsvFile::new)).hasSize(100_000);
        assertThat(writeReport("new", CsvFile::new)).doesNotExist();
        assertThat(Files.readAllLines(writeReport("old", CsvFile::new, FAILED))).hasSize(2);
        assertThat(directory.toFile().list()).containsExactly("old");
        assertThatThrownBy(() -> TextOutput.open(old.resolve("below"), () -> false))
                .isInstanceOf(InputException.class);
    }
}
