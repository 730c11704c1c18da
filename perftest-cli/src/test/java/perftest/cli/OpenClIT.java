package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;

/** The copy test, on a real OpenCL driver. */
@Tag("opencl")
class OpenClIT extends CommandTestBase {
    private static Boolean hasDevice;

    private void assumeDevice() {
        synchronized (OpenClIT.class) {
            if (hasDevice == null) {
                hasDevice =
                        startPerftest("devices").assertExitCode(0).getStdout().contains("opencl    available");
            }
        }
        assumeTrue(hasDevice, "no OpenCL driver is installed");
    }

    @Test
    void everySizeIsVerifiedAndGivesThreeRows() {
        assumeDevice();
        List<Result> results =
                runForResults("-x opencl -V -n 7 -O 3 --sweep memory=host,pinned --sweep size=1,17,4096,1000003");

        assertThat(results)
                .hasSize(24)
                .allSatisfy(result -> assertThat(result.columns())
                        .containsEntry(Column.ITERATIONS, 7L)
                        .containsEntry(Column.LATENCY_KIND, "device")
                        .containsKeys(
                                Column.BANDWIDTH_STDDEV_MIB_S,
                                Column.GAP_MEAN_US,
                                Column.GAP_STDDEV_US,
                                Column.DEVICE_ELAPSED_S));
        assertThat(results.subList(0, 3))
                .extracting(Result::name)
                .containsExactly("host/1/HOST2DEV", "host/1/DEVICEMEM", "host/1/DEV2HOST");
    }

    @Test
    void libraryRunsACopyTestThroughTrials() {
        assumeDevice();
        writeFile("Copy.java", """
                import perftest.device.CopyTest;
                import perftest.plan.PlannedTest;
                import perftest.result.Observer;
                import perftest.session.Trials;
                import perftest.spec.TestSpec;

                void main() {
                    TestSpec spec = TestSpec.parse("-x opencl -s 4K -n 5");
                    Trials.Outcome outcome = Trials.run(new PlannedTest(List.of(), spec),
                            () -> new CopyTest(spec, 1_000_000_000L, Observer.NONE, () -> false), Observer.NONE, () -> false);
                    outcome.results().forEach(result -> IO.println(result.name() + " " + result.status()));
                }
                """);

        assertThat(startProcess(List.of(
                                System.getProperty("java.home") + "/bin/java",
                                "@" + DISTRIBUTION + "/lib/jvm-options",
                                "-cp",
                                DISTRIBUTION + "/lib/*",
                                "Copy.java"))
                        .assertExitCode(0)
                        .getStdout()
                        .lines())
                .containsExactly("copy/HOST2DEV OK", "copy/DEVICEMEM OK", "copy/DEV2HOST OK");
    }

    @Test
    void bandwidthMatchesTheTimeline() {
        assumeDevice();
        List<Result> results = runForResults("-x opencl -s 1M -n 5 --trials 3 --timeline events.csv");
        List<String[]> events = readFile(directory.resolve("events.csv"))
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();

        assertThat(events).hasSize(3 * (2 + 5 * 3));
        assertThat(events.getFirst()).startsWith("copy", "MARKER").endsWith("", "");
        for (int part = 0; part < 3; part++) {
            String kind = List.of("WRITE", "NDRANGE", "READ").get(part);
            double seconds = events.stream()
                            .filter(event -> event[1].equals(kind))
                            .mapToDouble(event -> Double.parseDouble(event[2]))
                            .sum()
                    / 1e6;
            assertThat(results.get(part).number(Column.BANDWIDTH_MIB_S))
                    .isCloseTo(15 * (part == 1 ? 2 : 1) / seconds, withinPercentage(1e-3));
        }
        for (int i = 1; i < events.size(); i++) {
            double gap = Double.parseDouble(events.get(i)[3]) - Double.parseDouble(events.get(i - 1)[4]);
            assertThat(Double.parseDouble(events.get(i)[5])).isCloseTo(gap, within(1e-6));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zero", "error"})
    void untimedMarkersFallBackToCopyEvents(String kind) {
        assumeDevice();
        assumeTrue(Files.exists(Path.of("/usr/include/CL/cl_layer.h")), "OpenCL's headers are not installed");
        environment.putAll(
                Map.of("OPENCL_LAYERS", buildLibrary("untimed-markers").toString(), "MARKER_TIMES", kind));

        Result result =
                runForResults("-x opencl -s 1M -n 5 --timeline events.csv").getFirst();

        List<String[]> events = readFile(directory.resolve("events.csv"))
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
        assertThat(events).hasSize(5 * 3);
        assertThat(events.getFirst()[1] + " at " + events.getFirst()[3]).isEqualTo("WRITE at 0.000");
        assertThat(result.number(Column.DEVICE_ELAPSED_S) * 1e6)
                .isCloseTo(Double.parseDouble(events.get(14)[4]), within(1e-3));
        assertThat(result.number(Column.GAP_MEAN_US)).isBetween(0.0, result.number(Column.DEVICE_ELAPSED_S) * 1e6);
    }

    @Test
    void deviceIsSelectedByIndexOrNameAndItsMemoryLimitApplies() {
        assumeDevice();
        String name = runForResults("-x opencl -n 1 -d 0").getFirst().text(Column.DEVICE);
        writeFile(
                "devices",
                "named -d '" + name.substring(1).toUpperCase(Locale.ROOT) + "'\nabsent -d 63\nhuge -d pthread -s 2G\n");
        environment.put("POCL_MEMORY_LIMIT", "1");
        TestProcess run = startPerftest("-x opencl -n 1 -b devices -f").assertExitCode(0);

        assertThat(run.getStdout()).contains("named/DEV2HOST");
        assertThat(run.getStderr()).contains("absent: skipped: no OpenCL device matches", "huge: skipped:");
    }

    @Test
    void missingDriverSkipsOnlyTheCopyTest() throws IOException {
        environment.put(
                "OCL_ICD_VENDORS",
                Files.createDirectory(directory.resolve("none")).toString());

        assertThat(startPerftest("-l -n 1 -w 0 --sweep transport=opencl,tcp")
                        .assertExitCode(0)
                        .getStderr())
                .contains("opencl: skipped: no OpenCL");
    }
}
