package perftest.report.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import perftest.analysis.Measurements;
import perftest.io.AsyncOutputWriter;
import perftest.io.TextOutput;
import perftest.measure.DeliveryCounts;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.RowValues;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.report.Report;
import perftest.result.Progress;
import perftest.result.RunInfo;

class TablesTest {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final TextOutput out = TextOutput.of("test", new AsyncOutputWriter(bytes, () -> false));
    private final Locale locale = Locale.getDefault();

    @BeforeEach
    void setDecimalCommaLocale() {
        Locale.setDefault(Locale.GERMANY);
    }

    @AfterEach
    void restoreLocale() {
        Locale.setDefault(locale);
    }

    private static void reportSampleRun(Report report, String options, String... path) {
        report.begin(new RunInfo(List.of(), Instant.EPOCH, List.of("types", "sizes"), Map.of(), Map.of(), List.of()));
        report.testStarted(new PlannedTest(List.of(path), TestPlan.parse(options)));
        report.onProgress(new Progress(
                "",
                OptionalInt.of(0),
                new RowValues(100_000, 4.9, 5, 5, 1.526, 1.526, 200_000, 200_000),
                Optional.empty()));
        report.result(Measurements.createResult(
                List.of(path), options, Measurements.createUniform(150_000, 1_530_000_000, 4950)));
    }

    @Test
    void plainTableMatchesUcxLayout() {
        reportSampleRun(
                new PlainTable(out, new TableStyle(false, false, false, true, 5, BandwidthUnit.BYTES)),
                "-t tag_lat",
                "lat",
                "8");

        assertThat(getOutput()).isEqualTo("""
                +--------------+--------------+------------------------------+---------------------+-----------------------+
                |              |              |        latency (usec)        |   bandwidth (MB/s)  |  message rate (msg/s) |
                +--------------+--------------+----------+---------+---------+----------+----------+-----------+-----------+
                |    Stage     | # iterations | 50.0%ile | average | overall |  average |  overall |  average  |  overall  |
                +--------------+--------------+----------+---------+---------+----------+----------+-----------+-----------+
                +lat/8---------+--------------+----------+---------+---------+----------+----------+-----------+-----------+
                [thread 0]            100000      4.900     5.000     5.000        1.53       1.53      200000      200000
                Final:                150000      4.950     5.100     5.100        1.50       1.50      196078      196078
                """);
    }

    @Test
    void finalRowsAlignWithLongNamesAndHeadingShowsPercentileRank() {
        Report table = new PlainTable(out, new TableStyle(true, true, false, false, 30, BandwidthUnit.BYTES));
        reportSampleRun(table, "-t tag_bw -R 99.99", "a", "b");
        reportSampleRun(table, "-t tag_bw", "a".repeat(28), "b");
        table.result(Measurements.createFailedResult("c", "timed out"));
        List<String> lines = getOutput().lines().toList();

        assertThat(lines).hasSize(13);
        assertThat(lines.get(1)).contains("overhead (usec)");
        assertThat(lines.get(3)).contains("Test", "|99.99%ile |").hasSameSizeAs(lines.get(0));
        assertThat(lines.get(5))
                .startsWith("a/b ")
                .contains(" 150,000 ")
                .endsWith(" 98,039")
                .hasSize(lines.get(0).length() - 2);
        assertThat(lines.get(11)).hasSameSizeAs(lines.get(5));
        assertThat(lines.get(12)).matches("c +FAILED: timed out");
    }

    @Test
    void csvTableHasColumnPerLevelAndEscapesFormulas() {
        reportSampleRun(new CsvTable(out, false, BandwidthUnit.BYTES), "-t tag_lat", "=1+1", "a,\"b\"");

        assertThat(getOutput()).isEqualTo("""
                types,sizes,iterations,50.0_percentile_lat,avg_lat,overall_lat,avg_bw,overall_bw,avg_mr,overall_mr
                '=1+1,"a,""b\""",100000,4.900,5.000,5.000,1.53,1.53,200000,200000
                '=1+1,"a,""b\""",150000,4.950,5.100,5.100,1.50,1.50,196078,196078
                """);
    }

    @Test
    void rowShowsLossPercent() {
        new PlainTable(out, new TableStyle(true, false, false, false, 1, BandwidthUnit.BYTES))
                .result(Measurements.createResult(
                        List.of("u"),
                        "-t tag_bw -x udp",
                        Measurements.createUniform(
                                new DeliveryCounts(10, 1, 2, 3),
                                1000,
                                5,
                                new PeerMetrics(Metrics.NONE, Metrics.NONE, false))));

        assertThat(getOutput())
                .endsWith("  90% lost\n  datagrams: sent 10, received 1, lost 9 (90%), reordered 2, duplicated 3\n");
    }

    private String getOutput() {
        out.flush();
        return bytes.toString(UTF_8);
    }

    @Test
    void briefTableLabelsEachValue() {
        Report table = new BriefTable(out, new TableStyle(true, false, false, false, 4, BandwidthUnit.BITS));
        table.result(Measurements.createResult(
                List.of("lat"), "-t tag_lat", Measurements.createUniform(1000, 4_000_000, 2000)));
        table.result(Measurements.createResult(
                List.of("get"), "-t get", Measurements.createUniform(1000, 2_000_000_000, 2_000_000)));
        table.result(Measurements.createResult(
                List.of("udp"),
                "-t tag_bw -x udp -s 1250",
                Measurements.createUniform(
                        new DeliveryCounts(10_000, 9900, 0, 0), 1_000_000_000, 100, PeerMetrics.NONE)));
        table.result(Measurements.createFailedResult("gone", "timed out"));

        assertThat(getOutput().lines())
                .containsExactly(
                        "lat   2 us one way, median 2 us, p99 2 us, 500k msg/s",
                        "get   2 ms round trip, median 2 ms, p99 2 ms, 500 msg/s",
                        "udp   99 Mbit/s, 1% lost, 9.9k msg/s",
                        "gone  FAILED: timed out");
    }

    @Test
    void unitsChangeTheHeadingAndBothBandwidths() {
        reportSampleRun(
                new PlainTable(out, new TableStyle(false, false, false, true, 5, BandwidthUnit.BITS)),
                "-t tag_lat",
                "lat",
                "8");

        assertThat(getOutput()).contains("|  bandwidth (Mbit/s) |", " 12.80      12.80 ", " 12.55      12.55 ");
    }
}
