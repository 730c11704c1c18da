package perftest.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.io.TextOutput;
import perftest.report.Report;
import perftest.report.file.SavedRun;
import perftest.result.Result;
import perftest.result.Status;
import perftest.session.ClientOptions;
import perftest.session.Server;
import perftest.session.ServerLog;
import perftest.session.ServerOptions;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.InputException;

class PlanRunnerTest {
    @TempDir
    Path directory;

    private static PlanBuilder createBuilder() {
        return new PlanBuilder().addOptions("-t tag_lat -n 20 -w 0 -E sleep --retries 0");
    }

    private static Server startServer() {
        ServerOptions options = new ServerOptions();
        options.bind = "127.0.0.1";
        options.port = 0;
        options.maxSize = 1024;
        return Server.start(options, ServerLog.NONE);
    }

    private static ClientOptions createClientOptions(Server server) {
        ClientOptions options = new ClientOptions();
        options.port = server.address().getPort();
        return options;
    }

    @Test
    void runsNestedBatchFilesAndSweepsAndWritesEveryFormat() throws IOException {
        Files.writeString(directory.resolve("types"), "lat -t tag_lat\nbw -t tag_bw\n");
        Path batchFile = Files.writeString(directory.resolve("top"), "tcp -n 99 -b types\n");
        PlanRunner runner = new PlanRunner(createBuilder()
                .addBatchFile(batchFile.toString())
                .addSweep("size=8,64")
                .addOverrides("-n 30")
                .build());
        for (ReportFormat format : ReportFormat.values()) {
            runner.addReport(format, directory.resolve(format.name()));
        }
        ByteArrayOutputStream table = new ByteArrayOutputStream();

        RunOutcome outcome = runner.addReport(ReportFormat.TABLE, new BufferedOutputStream(table))
                .runInProcess();

        assertThat(outcome.status()).isEqualTo(RunStatus.OK);
        assertThat(outcome.results())
                .extracting(Result::name)
                .containsExactly("tcp/lat/8", "tcp/lat/64", "tcp/bw/8", "tcp/bw/64");
        assertThat(outcome.results()).allMatch(result -> result.number(Column.ITERATIONS) == 30);
        assertThat(SavedRun.read(directory.resolve("JSON")).results()).hasSize(4);
        assertThat(directory.resolve("TABLE")).hasContent(table.toString(UTF_8));
        for (String format : List.of("TABLE", "BRIEF_TABLE", "CSV", "HISTOGRAM_LOG")) {
            assertThat(directory.resolve(format)).content().contains("tcp/bw/64");
        }
        assertThat(directory.resolve("PLOT")).content().contains("<svg", "Bandwidth against message size");
        assertThat(directory.resolve("HTML")).content().contains("echarts", "tag_bw");
    }

    @ParameterizedTest
    @CsvSource({
        "--require iterations=20,OK,0",
        "--require iterations>20,BOUND_MISSED,1",
        "-s 2K,FAILED,1",
        "--jvm -Xmx1g,ALL_SKIPPED,0"
    })
    void statusSummarizesTheResults(String options, RunStatus expected, int expectedFailureCount) {
        try (Server server = startServer()) {
            RunOutcome outcome =
                    new PlanRunner(createBuilder().addOptions(options).build()).run(createClientOptions(server));

            assertThat(outcome.status()).isEqualTo(expected);
            assertThat(outcome.listFailures()).hasSize(expectedFailureCount);
        }
    }

    @Test
    void openClTestNeedsNoServer() {
        ClientOptions options = new ClientOptions();
        options.port = -1;

        RunOutcome outcome = new PlanRunner(
                        new PlanBuilder().addOptions("-x opencl -n 2 -w 0").build())
                .run(options);

        assertThat(outcome.results()).isNotEmpty().noneMatch(result -> result.has(Column.SERVER_HOST));
    }

    @Test
    void stopRequestSkipsTheRemainingTests() {
        AtomicBoolean stopRequested = new AtomicBoolean();

        RunOutcome outcome = new PlanRunner(
                        createBuilder().addSweep("size=8,16,32").build())
                .addReport(new CallbackReport(() -> stopRequested.set(true)))
                .setStopRequest(stopRequested::get)
                .runInProcess();

        assertThat(outcome.status()).isEqualTo(RunStatus.INTERRUPTED);
        assertThat(outcome.results()).extracting(Result::status).containsExactly(Status.OK);
    }

    @Test
    void lostServerThrowsAndKeepsTheEarlierResults() {
        try (Server server = startServer()) {
            PlanRunner runner = new PlanRunner(
                            createBuilder().addSweep("size=8,16,32").build())
                    .addReport(ReportFormat.JSON, directory.resolve("run.json"))
                    .addReport(new CallbackReport(server::close));

            assertThatThrownBy(() -> runner.run(createClientOptions(server)))
                    .isInstanceOf(Failure.class)
                    .hasMessageEndingWith("more tests did not run");
            assertThat(SavedRun.read(directory.resolve("run.json"))
                            .results()
                            .getFirst()
                            .status())
                    .isEqualTo(Status.OK);
        }
    }

    @Test
    void reportCannotOverwriteABatchFile() throws IOException {
        Path batchFile = Files.writeString(directory.resolve("plan"), "lat -t tag_lat\n");
        PlanRunner runner = new PlanRunner(
                        createBuilder().addBatchFile(batchFile.toString()).build())
                .addReport(ReportFormat.CSV, batchFile);

        assertThatThrownBy(runner::runInProcess)
                .isInstanceOf(InputException.class)
                .hasMessageContaining("is an input");
        assertThat(batchFile).hasContent("lat -t tag_lat");
    }

    @Test
    void writeErrorIsThrown() throws IOException {
        OutputStream closedStream = OutputStream.nullOutputStream();
        closedStream.close();
        PlanRunner runner = new PlanRunner(createBuilder().build()).addReport(ReportFormat.CSV, closedStream);

        assertThatThrownBy(runner::runInProcess).isInstanceOf(TextOutput.WriteException.class);
    }

    private record CallbackReport(Runnable onResult) implements Report {
        @Override
        public void result(Result result) {
            onResult.run();
        }

        @Override
        public void close() {}
    }
}
