package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import perftest.result.Result;
import perftest.result.Result.Period;
import perftest.spec.Column;

/** The contents of the HTML report's charts. */
class HtmlChartsIT extends HtmlTestBase {
    private static final String OVER_TIME = "Latency over time";

    @Test
    void rateSweepHasItsBoundErrorBarsAndTargetRates() {
        saveRun("run", "-t tag_lat -w 0 -E sleep -n 20 --trials 3 --sweep rate=500,1k,2k --require 'p99_us<900s'");
        updateResults(
                "run",
                result -> result.with(Map.of(
                        Column.P50_US,
                        20_000.0,
                        Column.P50_CI95_US,
                        1000.0,
                        Column.P99_US,
                        40_000.0,
                        Column.P99_CI95_US,
                        3000.0)));
        Browser page = openReport("run");
        String title = "Latency against load";

        assertThat(page.getColumn("target msg/s")).containsExactly("500", "1,000", "2,000");
        assertThat(page.getColumn("p99 µs")).containsOnly("40,000 ± 3,000");
        assertThat(page.getChartText(title)).contains("p99_us<900000000", "|100 ms|", "load (msg/s)", "95% confidence");
        assertThat(page.evaluateOnChart(
                        title, "series.map((each) => each.markLine.data.map((bar) => bar.map((end) => end.coord[1])))"))
                .isEqualTo("19000,21000,".repeat(3) + "37000,43000,".repeat(2) + "37000,43000");
        assertThat(page.readTooltip(title, 0)).anyMatch(line -> line.contains("p50: 20 ms ± 1 ms"));

        page.setFilter("2k");
        assertThat(page.getChartText(title)).contains(title + ", at ", "|20 ms", "|40 ms", "p99_us<900000000");
    }

    @Test
    void chartOverTimeShowsAStallAndEverySeriesInItsTooltip() {
        writeFile("plan", "stalled\nsteady\n");
        saveRun("run", SHORT_TEST + "-x udp -t tag_lat -b ./plan");
        updateResults(
                "run",
                result -> withIntervals(
                        result,
                        result.name().equals("steady")
                                ? List.of(createPeriod(0.11, 30), createPeriod(0.22, 30), createPeriod(0.33, 30))
                                : List.of(
                                        createPeriod(0.1, 30),
                                        new Period(0.2, Map.of(Column.RATE_MSG_S, 0.0, Column.LOST, 7L)),
                                        createPeriod(0.3, 150_000))));
        Browser page = openReport("run");

        assertThat(page.evaluateOnChart(
                        OVER_TIME, "series[2].name + ': ' + series[2].data.map((each) => each.point?.y ?? 'gap')"))
                .isEqualTo("stalled max: 30,gap,150000");
        assertThat(page.readTooltip(OVER_TIME, 2))
                .hasSize(7)
                .startsWith("0.3 s", "stalled max: 150 ms", "steady max: 30 µs (at 0.33 s)");
        assertThat(page.readTooltip("Loss over time", 1))
                .containsExactly("0.2 s", "stalled: 7", "steady: 0 (at 0.22 s)");
    }

    private static Period createPeriod(double endS, double maxUs) {
        return new Period(
                endS,
                Map.of(
                        Column.RATE_MSG_S,
                        1000.0,
                        Column.P50_US,
                        10.0,
                        Column.P99_US,
                        20.0,
                        Column.MAX_US,
                        maxUs,
                        Column.LOST,
                        0L));
    }

    @Test
    void retransmitsOfTheWarmUpAreNotInTheMeasurementWindow() {
        writeFile("plan", "long\nshort\n");
        saveRun("run", SHORT_TEST + "-t tag_bw -b ./plan");
        updateResults(
                "run",
                result -> withIntervals(
                        result.with(Map.of(
                                Column.RETRANSMITS, 46L, Column.RETRANSMIT_PERCENT, 0.0, Column.CWND_BYTES, 65_536L)),
                        IntStream.rangeClosed(1, result.name().equals("long") ? 3 : 1)
                                .mapToObj(endS ->
                                        new Period(endS, Map.of(Column.RATE_MSG_S, 1000.0, Column.RETRANSMITS, 0L)))
                                .toList()));
        Browser page = openReport("run");

        assertThat(page.findElement(".no-events").getText())
                .isEqualTo("Retransmits over time\nNone in the measurement window of long.");
        assertThat(page.openDetails("long"))
                .contains("Retransmits: none in the measurement window · 46 segments by both ends, warm-up included")
                .anyMatch(line -> line.contains("congestion window 64 KiB"))
                .noneMatch(line -> line.matches(".*_(bytes|us|percent|s)\\b.*"));
        assertThat(page.getTexts("#results tr:has(input) .name")).containsExactly("long");
    }

    @Test
    void selectingRowsKeepsTheTableInPlaceAndGivesEachLineItsOwnColour() {
        saveRun("run", SHORT_TEST + "-t tag_lat --sweep size=1..8+1");
        Browser page = openReport("run");
        String title = "Tail latency";

        // A row that is selected while it is alone gets the first colour, which another row already has.
        for (String size : List.of("2", "4")) {
            page.setFilter(size);
            page.findElement("#results input:not(:checked)").click();
        }
        page.setFilter("");
        assertThat(page.getSeriesColors(title)).hasSize(6).doesNotHaveDuplicates();

        page.driver.executeScript("document.getElementById('table').scrollIntoView()");
        String getTop = "return document.getElementById('results').getBoundingClientRect().top";
        Object expectedTop = page.driver.executeScript(getTop);
        for (WebElement checkbox : page.driver.findElements(By.cssSelector("#results input:checked"))) {
            checkbox.click();
            assertThat(page.driver.executeScript(getTop)).isEqualTo(expectedTop);
        }
        assertThat(page.getChartTitles()).doesNotContain(title);
        page.findElement("#results input").click();
        assertThat(page.driver.executeScript(getTop)).isEqualTo(expectedTop);
        assertThat(page.describeSeries(title)).startsWith("1=");
    }

    @Test
    void cpuSweepIsAHeatMap() {
        saveRun("run", SHORT_TEST + "-t tag_lat --sweep size=1..4+1");
        List<Result> results = readResults("run.json");
        replaceResults(
                "run",
                IntStream.range(0, 4)
                        .mapToObj(index -> {
                            Result result = results.get(index)
                                    .with(Map.of(
                                            Column.SIZE,
                                            8L,
                                            Column.NAME,
                                            "client" + index / 2 + "/server" + index % 2,
                                            Column.P50_US,
                                            index + 1.0,
                                            Column.MEAN_US,
                                            index + 1.0));
                            return new Result(
                                    List.of(result.name()),
                                    result.columns(),
                                    Map.of("cpus", "" + index / 2, "server-cpus", "" + index % 2),
                                    Map.of(),
                                    List.of(),
                                    List.of(),
                                    List.of(),
                                    "");
                        })
                        .toList());

        assertThat(openReport("run").getChartText("Latency between CPUs"))
                .contains("client CPU", "server CPU", "1 µs|2 µs|3 µs|4 µs");
    }
}
