package perftest.report.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.junit.jupiter.api.Test;
import perftest.io.TextOutput;
import perftest.measure.Samples;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.report.Report;
import perftest.result.IntervalReport;
import perftest.result.Result;
import perftest.result.Trial;
import perftest.spec.Column;
import perftest.text.Units;

/** {@code --intervals} and {@code --hlog}. Times are in seconds from {@link #START}, and each interval has one sample. */
class IntervalFilesTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final TextOutput output = TextOutput.wrap(bytes, () -> false);

    private static void startTest(Report report, String name) {
        report.testStarted(new PlannedTest(List.of(name), TestPlan.parse("")));
    }

    private static Samples createSamples(long... latenciesNs) {
        Histogram histogram = new Histogram(Samples.SIGNIFICANT_DIGITS);
        LongStream.of(latenciesNs).forEach(histogram::recordValue);
        Samples samples = new Samples(1);
        samples.add(new Samples.Part(histogram, histogram.getMaxValue(), 1));
        return samples;
    }

    private static IntervalReport createInterval(String suffix, long trialStartS, long index, long latencyNs) {
        return new IntervalReport(
                suffix,
                START.plusSeconds(trialStartS).toEpochMilli(),
                index * Units.SECOND_NS,
                (index + 1) * Units.SECOND_NS,
                Map.of(Column.MAX_US, latencyNs / 1e3, Column.LOST, 12_345_678_901.0),
                createSamples(latencyNs).asPart().toSparse(),
                1);
    }

    private static Result createResult(String name, List<Integer> trialStartsS, long... latenciesNs) {
        return new Result(
                List.of(name),
                Map.of(
                        Column.NAME,
                        name,
                        Column.ELAPSED_S,
                        2.0,
                        Column.STARTED_AT,
                        START.plusSeconds(trialStartsS.getFirst()).toString()),
                Map.of(),
                Map.of(),
                trialStartsS.stream()
                        .map(startS -> new Trial(
                                1, 1, 1, 1, 1, 1, 1, START.plusSeconds(startS).toEpochMilli()))
                        .toList(),
                List.of(),
                List.of(),
                createSamples(latenciesNs).encode());
    }

    /** Returns each histogram as "tag start-end count/maximum". */
    private List<String> readHistogramLog() {
        List<String> lines = new ArrayList<>();
        try (HistogramLogReader reader = new HistogramLogReader(new ByteArrayInputStream(bytes.toByteArray()))) {
            while (reader.nextIntervalHistogram() instanceof Histogram histogram) {
                lines.add(histogram.getTag() + " " + (histogram.getStartTimeStamp() - START.toEpochMilli()) / 1000 + "-"
                        + (histogram.getEndTimeStamp() - START.toEpochMilli()) / 1000 + " " + histogram.getTotalCount()
                        + "/" + histogram.getMaxValue());
            }
        }
        return lines;
    }

    @Test
    void histogramLogHasTheIntervalsOfKeptTrialsOnly() {
        try (Report log = new HistogramLog(output)) {
            startTest(log, "a");
            log.onInterval(createInterval("", 10, 0, 999));
            log.onInterval(createInterval("", 20, 0, 100));
            log.onInterval(createInterval("/load", 5, 0, 500));
            log.onInterval(createInterval("", 20, 1, 200));
            startTest(log, "b");
            log.onInterval(createInterval("", 25, 0, 400));
            startTest(log, "a");
            log.onInterval(createInterval("", 30, 0, 300));

            log.result(createResult("a", List.of(20, 30), 100, 200, 300));
            log.result(createResult("a/load", List.of(5), 500));
            log.result(createResult("b", List.of(25), 400));
        }

        assertThat(readHistogramLog())
                .containsExactly(
                        "a 20-21 1/100", "a 21-22 1/200", "a 30-31 1/300", "a/load 5-6 1/500", "b 25-26 1/400");
    }

    @Test
    void resultWithoutAllItsIntervalsHasOneHistogram() {
        try (Report log = new HistogramLog(output)) {
            startTest(log, "a");
            log.onInterval(createInterval("", 10, 0, 100));

            log.result(createResult("a", List.of(10), 100, 200));
            log.result(createResult("saved", List.of(40), 300));
            log.result(createResult("older", List.of(0), 400));
        }

        assertThat(readHistogramLog()).containsExactly("a 10-12 2/200", "saved 40-42 1/300", "older 42-44 1/400");
    }

    @Test
    void rowsHaveTheirTrialAndAttempt() {
        try (Report file = new IntervalFile(output)) {
            startTest(file, "=a,b");
            file.onInterval(createInterval("", 10, 0, 1500));
            file.onInterval(createInterval("", 20, 0, 100));
            file.onInterval(createInterval("", 20, 1, 200));
            file.onTrialStarted(2);
            file.onInterval(createInterval("", 30, 0, 300));
        }

        assertThat(bytes.toString(StandardCharsets.UTF_8)).isEqualTo("""
                name,time,end_s,rate_msg_s,bandwidth_mbit_s,p50_us,p99_us,max_us,lost,retransmits,tcp_rtt_us,tcp_min_rtt_us,\
                cwnd_bytes,retransmit_percent,path_mtu,trial,attempt,trial_started_at
                "'=a,b",2027-01-01T00:00:11.000Z,1.000000,,,,,1.5,12345678901,,,,,,,1,1,2027-01-01T00:00:10Z
                "'=a,b",2027-01-01T00:00:21.000Z,1.000000,,,,,0.1,12345678901,,,,,,,1,2,2027-01-01T00:00:20Z
                "'=a,b",2027-01-01T00:00:22.000Z,2.000000,,,,,0.2,12345678901,,,,,,,1,2,2027-01-01T00:00:20Z
                "'=a,b",2027-01-01T00:00:31.000Z,1.000000,,,,,0.3,12345678901,,,,,,,2,3,2027-01-01T00:00:30Z
                """);
    }

    @Test
    void stalledReaderCostsRowsButDoesNotBlock() {
        CompletableFuture<Boolean> readerResumed = new CompletableFuture<>();
        OutputStream pipe = new OutputStream() {
            @Override
            public void write(int value) {}

            @Override
            public void write(byte[] chunk, int offset, int length) {
                readerResumed.join();
            }
        };
        Report file = new IntervalFile(TextOutput.wrap(pipe, () -> false));
        // 16 of these rows fill the backlog.
        startTest(file, "a".repeat((int) Units.MIB));

        LongStream.range(0, 20).forEach(index -> file.onInterval(createInterval("", 0, index, 100)));
        file.result(createResult("a", List.of(0), 100));
        readerResumed.complete(true);

        assertThatThrownBy(file::close).hasMessageEndingWith("the reader was too slow; 4 rows were dropped");
    }
}
