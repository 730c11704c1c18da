package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.measure.Samples;
import perftest.result.Result;
import perftest.spec.Column;

/** {@code --samples}. */
class SamplesIT extends CommandTestBase {

    private static final String FILES = " -w 0 -E sleep -f --samples ./samples.csv --json ./run.json";

    private record Sample(String name, int thread, long startNs, long latencyNs) {}

    private List<Sample> readSamples() {
        List<String> lines = readFile(directory.resolve("samples.csv")).lines().toList();
        assertThat(lines.getFirst()).isEqualTo("name,thread,start_ns,latency_ns");
        return lines.stream()
                .skip(1)
                .map(line -> line.split(","))
                .map(cells -> new Sample(
                        cells[0], Integer.parseInt(cells[1]), Long.parseLong(cells[2]), Long.parseLong(cells[3])))
                .toList();
    }

    private void assertRowsMatchResults() {
        Map<String, List<Sample>> byName = readSamples().stream().collect(Collectors.groupingBy(Sample::name));
        List<Result> results = readResults("run.json");
        assertThat(byName.keySet())
                .containsExactlyInAnyOrderElementsOf(
                        results.stream().map(Result::name).toList());
        for (Result result : results) {
            List<Sample> samples = byName.get(result.name());
            long[] latencies =
                    samples.stream().mapToLong(Sample::latencyNs).sorted().toArray();
            assertThat(latencies)
                    .hasSize((int) Samples.decode(result.histogram()).getTotalCount());
            assertThat(latencies[(latencies.length - 1) / 2] / 1e3)
                    .isCloseTo(result.number(Column.P50_US), withinPercentage(1));
            assertThat(samples.stream().map(Sample::thread).distinct()).hasSize((int) result.number(Column.THREADS));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-t tag_lat -x shm -n 300 -T 2 --trials 3",
                "-t tag_lat -x udp -n 300 --bidir",
                "-t tag_bw -s 1K -O 1 -n 70000 --reverse",
                "-t tag_lat --connections 4 --duration 100ms --warmup-time 20ms",
                "-t tag_lat --rate 2k --duration 100ms --load '-t tag_bw -s 1K --rate 1k'",
                "-t tag_lat -n 200 --sweep size=8,64 --trials 2 --interleave",
                "-t tag_lat -n 200 --trials auto --steady-trials 3 --steady-trial-time 5ms --steady-limit 200ms"
            })
    void hasExactlyTheSamplesOfEachResult(String options) {
        startInProcessPair(options + FILES).assertExitCode(0);

        assertRowsMatchResults();
    }

    @Test
    void freshJvmsSendTheirSamples() {
        startPerftest("-l -t tag_lat -n 5000 --jvm=-Xss1m" + FILES).assertExitCode(0);

        assertRowsMatchResults();
    }

    @Test
    void pacedRequestsStartWhenTheirBurstIsDue() {
        startInProcessPair("-t tag_lat --rate 1k --burst 10 -n 50" + FILES).assertExitCode(0);

        List<Sample> samples = readSamples();
        assertThat(samples.stream().map(sample -> sample.startNs - samples.getFirst().startNs))
                .containsExactlyElementsOf(IntStream.range(0, 50)
                        .mapToObj(index -> index / 10 * 10_000_000L)
                        .toList());
    }

    @Test
    void samplesPastTheServersLimitAreCounted() {
        int port = startInProcessServer("--max-size 1600").awaitPort();
        Invocation client = startInProcessClient(port, "-t tag_lat --reverse -n 130" + FILES)
                .assertExitCode(0);

        assertThat(readSamples()).hasSize(100);
        assertThat(client.getStderr()).contains("tag_lat: --samples omits 30 of 130 samples");
    }

    @Test
    void fullDiskEndsTheRunAndTheOtherFilesKeepTheResult() {
        Invocation client = startInProcessPair("-t tag_lat -n 100" + FILES + " --samples /dev/full")
                .assertExitCode(1);

        assertThat(client.getStderr()).contains("cannot write /dev/full");
        assertThat(readResults("run.json")).singleElement().matches(Result::isComplete);
    }
}
