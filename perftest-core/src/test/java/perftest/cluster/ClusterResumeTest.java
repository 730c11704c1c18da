package perftest.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.analysis.Measurements;
import perftest.plan.PlannedTest;
import perftest.report.CompositeReport;
import perftest.report.Report;
import perftest.report.file.SavedRun;
import perftest.run.PlanBuilder;
import perftest.run.PlanRunner;
import perftest.run.ReportFormat;
import perftest.run.RunStatus;
import perftest.run.RunTarget;
import perftest.session.ClientOptions;

class ClusterResumeTest {
    @TempDir
    Path directory;

    /** The JSON file just before each test's drafts are replaced, which is what a kill would leave. */
    private final List<String> snapshots = new ArrayList<>();

    /** Runs two tests on three hosts, and returns the names of those that were measured. */
    private List<String> resume(Pairing pairing) {
        List<String> measuredNames = new ArrayList<>();
        ScriptedHosts scripted =
                new ScriptedHosts(3, _ -> Measurements.createLatencyResult(measuredNames.getLast(), 1000));
        Coordinator coordinator =
                new Coordinator(scripted.hosts, pairing, false, new ClientOptions(), Coordinator.Log.NONE, () -> false);
        RunTarget target = new RunTarget() {
            @Override
            public Machines connect() {
                return new Machines(Map.of(), scripted.hosts.describeHosts());
            }

            @Override
            public void runTest(PlannedTest test, Report report) {
                measuredNames.add(test.name());
                coordinator.run(test, report);
            }

            @Override
            public long getResultCount(PlannedTest test) {
                return coordinator.getResultCount(test.plan());
            }
        };
        try (CompositeReport reports = new CompositeReport(() -> {})) {
            reports.add(createSnapshotReport());
            RunStatus status = new PlanRunner(
                            new PlanBuilder().addSweep("size=8,64").build())
                    .setResumeFile(getJsonFile())
                    .addReport(ReportFormat.JSON, getJsonFile())
                    .run(target, reports);
            assertThat(status).isEqualTo(RunStatus.OK);
        }
        return measuredNames;
    }

    private Report createSnapshotReport() {
        return new Report() {
            @Override
            public void testEnded() {
                snapshots.add(contentOf(getJsonFile().toFile(), UTF_8));
            }

            @Override
            public void close() {}
        };
    }

    private Path getJsonFile() {
        return directory.resolve("run.json");
    }

    @ParameterizedTest
    @CsvSource({"ALL,12", "RING,6", "INCAST,6"})
    void testWithAMissingRowRunsAgain(Pairing pairing, int expectedRowCount) throws IOException {
        resume(pairing);
        assertThat(resume(pairing)).isEmpty();
        Files.write(getJsonFile(), Files.readAllLines(getJsonFile()).subList(0, expectedRowCount));

        assertThat(resume(pairing)).containsExactly("64");
        assertThat(SavedRun.read(getJsonFile()).results()).hasSize(expectedRowCount);
    }

    @Test
    void draftsAreNotKept() throws IOException {
        resume(Pairing.ALL);
        Files.writeString(getJsonFile(), snapshots.getLast());
        assertThat(SavedRun.read(getJsonFile()).results()).hasSize(12);

        assertThat(resume(Pairing.ALL)).containsExactly("64");
        assertThat(SavedRun.read(getJsonFile()).results()).hasSize(12);
    }
}
