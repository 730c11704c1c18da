package perftest.report.plot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static perftest.report.plot.TestResults.createLatency;
import static perftest.report.plot.TestResults.createRun;
import static perftest.report.plot.TestResults.createStream;
import static perftest.report.plot.TestResults.withIntervals;

import java.io.ByteArrayOutputStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import perftest.io.TextOutput;
import perftest.report.Report;
import perftest.report.table.BandwidthUnit;
import perftest.result.Result;
import perftest.spec.Column;

class PlotReportTest {
    private static final List<Result> SIZE_SWEEP = List.of(
            createLatency("8", "size=8", 2).with(Map.of(Column.P50_CI95_US, 1.0)),
            createLatency("1024", "size=1024", 5));

    private final List<String> messages = new ArrayList<>();

    private static String draw(List<Result> results, Function<TextOutput, Report> factory) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Report report = factory.apply(TextOutput.wrap(bytes, () -> false))) {
            report.begin(createRun());
            results.forEach(report::result);
        }
        return bytes.toString(UTF_8);
    }

    private String drawSvg(List<Result> results) {
        return draw(results, out -> PlotReport.createSvg(out, BandwidthUnit.BYTES, List.of("run"), messages::add));
    }

    private String drawText(List<Result> results, int width) {
        return draw(
                results,
                out -> PlotReport.createText(out, () -> width, BandwidthUnit.BYTES, List.of("run"), messages::add));
    }

    /** Returns the text of the nodes that {@code path} selects. Fails unless {@code svg} is well-formed. */
    private static List<String> select(String svg, String path) {
        try {
            List<String> texts = new ArrayList<>();
            for (Node node : XPathFactory.newDefaultInstance()
                    .newXPath()
                    .evaluateExpression(path, new InputSource(new StringReader(svg)), XPathNodes.class)) {
                texts.add(node.getTextContent());
            }
            return texts;
        } catch (XPathExpressionException e) {
            throw new AssertionError(svg, e);
        }
    }

    private static List<String> selectTexts(String svg) {
        return select(svg, "//*[local-name()='text']");
    }

    private static Result createPair(int from, int to, double bandwidthMibS) {
        return createStream("bw", "", bandwidthMibS)
                .with(Map.of(
                        Column.CLIENT_RANK,
                        (long) from,
                        Column.SERVER_RANK,
                        (long) to,
                        Column.CLIENT_HOST,
                        "n" + from,
                        Column.SERVER_HOST,
                        "n" + to));
    }

    @Test
    void noteCountsRowsPastTheLimit() {
        List<Result> results = Collections.nCopies(ChartModel.MAX_OVERVIEW_ROWS + 1, createStream("bw", "", 1));

        assertThat(drawText(results, 80)).contains("Only the first 40000 of 40001 measured results are charted.");
    }

    @Test
    void svgPlacesPointsAndErrorBarsAtTheirValues() {
        String svg = drawSvg(SIZE_SWEEP);

        assertThat(selectTexts(svg))
                .contains(
                        "one-way latency (µs)",
                        "message size (bytes)",
                        "8",
                        "1K",
                        "tag_lat tcp p50",
                        "tag_lat tcp p99");
        // The axis runs from 10 µs at y = 0 to 0 µs at y = 240.
        assertThat(select(svg, "//*[@class='y-axis']/*[local-name()='text']"))
                .startsWith("0")
                .contains("10");
        assertThat(select(svg, "//*[@class='point']/@transform"))
                .map(transform -> transform.replaceAll(".*,|\\)", ""))
                .containsExactly("192", "120", "144", "0");
        assertThat(select(svg, "//*[@class='error-bar']/@d"))
                .singleElement()
                .asString()
                .contains(",216V168");
    }

    @Test
    void terminalChartHasAxesErrorBarsAndALegend() {
        assertThat(drawText(SIZE_SWEEP, 40)).isEqualTo("""

                Latency against message size
                One way: half of each round trip.

                one-way latency (µs)
                10 ┤                             ·○
                   │                          ···
                   │                       ···
                 8 ┤                    ···
                   │                 ···
                   │              ···
                 6 ┤           ···
                   │        ···
                   │     ···                   ···●
                   │  ···                ······
                 4 ┤ ○             ······
                   │ ┬       ······
                   │ │ ······
                 2 ┤ ●·
                   │ ┴
                   │
                 0 ┤
                   └─┬────────────────────────────┬─
                     8                           1K
                          message size (bytes)
                ● tag_lat tcp p50   ○ tag_lat tcp p99

                Error bars are 95% confidence intervals
                over the trials.
                """);
    }

    @Test
    void singleResultIsDrawnOverTimeAndAsBars() {
        Result result = withIntervals(
                createLatency("lat", "", 5),
                List.of(
                        Map.of(Column.P50_US, 4.0, Column.MAX_US, 9.0, Column.LOST, 0L),
                        Map.of(Column.P50_US, 6.0, Column.MAX_US, 30_000.0, Column.LOST, 3L)));

        assertThat(selectTexts(drawSvg(List.of(result))))
                .containsSubsequence(
                        "(a) Latency over time",
                        "one-way latency (ms)",
                        "time (s)",
                        "lat max",
                        "(b) Loss over time",
                        "(c) Latency");
    }

    @Test
    void namesStayTextAndNoElementReferencesAnotherFile() {
        String name = "<script>&\"]]>\u0001\uD800\uFFFF";
        String svg = drawSvg(List.of(createStream(name, "", 1), createStream("x".repeat(5000), "io=nio", 2)));

        assertThat(selectTexts(svg)).contains("<script>&\"]]>   ").allMatch(text -> text.length() < 80);
        assertThat(select(svg, "//*[local-name()='script'] | //@href | //@style"))
                .isEmpty();
    }

    @Test
    void manySeriesAreSplitIntoPanelsWithDistinctMarkers() {
        List<Result> results = IntStream.range(0, 40)
                .mapToObj(index ->
                        createStream("line" + index / 2 + "/" + index % 2, "size=" + (512 << (index % 2)), index + 1))
                .toList();
        String svg = drawSvg(results);

        assertThat(selectTexts(svg))
                .contains("(c) Bandwidth against message size, 3 of 3")
                .containsAll(
                        IntStream.range(0, 20).mapToObj(index -> "line" + index).toList());
        assertThat(select(svg, "(//*[@class='panel'])[1]//*[@class='series']/*[@class='point'][1]/@d"))
                .hasSize(7)
                .doesNotHaveDuplicates();
    }

    @Test
    void clusterGivesAHeatMapWithItsFailures() {
        List<Result> pairs = List.of(
                createPair(0, 1, 100),
                createPair(1, 0, 20).with(Map.of(Column.OUTLIER, "yes")),
                createPair(0, 2, 1).with(Map.of(Column.STATUS, "failed")));

        assertThat(drawText(pairs, 80)).contains("""
                bandwidth (MiB/s); rows: from; columns: to
                     n0  n1  n2
                n0      100   ×
                n1  20!
                n2
                """, "! The pair is an outlier.", "1 failed and 0 skipped");
        assertThat(selectTexts(drawSvg(pairs))).contains("Bandwidth between hosts: bw", "100", "20!", "×");
    }

    @Test
    void largeHeatMapKeepsItsWorstPair() {
        List<Result> pairs = IntStream.range(0, 200)
                .mapToObj(rank -> createPair(rank, (rank + 1) % 200, rank == 77 ? 3 : 100))
                .toList();

        assertThat(drawText(pairs, 80)).contains("worst pair of a block", "░ 3 to 3", "█ 100 to 100");
    }

    @Test
    void nothingIsWrittenWithoutAMeasuredResult() {
        assertThat(drawSvg(List.of(createStream("bw", "", 1).with(Map.of(Column.STATUS, "failed")))))
                .isEmpty();
        assertThat(messages).singleElement().asString().contains("nothing to draw", "1 failed");
    }

    @Test
    void randomResultsFitTheTerminalAndGiveWellFormedSvg() {
        Random random = new Random(1);
        for (int round = 0; round < 60; round++) {
            List<Result> results = new ArrayList<>();
            for (int count = random.nextInt(1, 40); count > 0; count--) {
                results.add(createRandomResult(random, round % 4));
            }
            int width = random.nextInt(31, 200);

            assertThat(drawText(results, width).lines())
                    .isNotEmpty()
                    .allSatisfy(line -> assertThat(TextWrapper.COLUMNS.getWidth(line))
                            .as(line)
                            .isLessThan(width));
            assertThat(select(drawSvg(results), "//*[@class='series']")).isNotEmpty();
        }
    }

    private static Result createRandomResult(Random random, int kind) {
        double value = random.nextInt(20) == 0 ? 0 : Math.pow(10, random.nextDouble(-3, 9));
        if (kind == 0) {
            return createPair(random.nextInt(100), random.nextInt(100), value + 1);
        }
        String name =
                List.of("a", "long name ", "漢字", "😀").get(random.nextInt(4)).repeat(random.nextInt(1, 30));
        String options = kind == 1
                ? "cpus=" + random.nextInt(50) + " server-cpus=" + random.nextInt(50)
                : "size=" + random.nextInt(kind * kind) * 1000 + " require=p99_us<" + random.nextInt(3);
        Result result = random.nextBoolean() ? createLatency(name, options, value) : createStream(name, options, value);
        double error = random.nextDouble(2) * value;
        return result.with(Map.of(Column.TRIAL_CI95, error, Column.P99_CI95_US, error));
    }
}
