package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.print.PrintOptions;
import perftest.platform.MachineInfo;
import perftest.spec.Column;
import perftest.text.Words;

/** The HTML report's layout and state. */
class HtmlIT extends HtmlTestBase {
    private static final String MARKUP_NAME = "</script><img src=x onerror=document.title=1><!--";

    @Test
    void overviewListsVerdictsFailuresAndWarningsAndEscapesNames() {
        writeFile(
                "kinds",
                "'" + MARKUP_NAME
                        + "' -s 4K --require 'p50_us<1ns'\nsmall -R 99.9\nbw -t tag_bw\ngpu -m cuda\nbad -T 999\n");
        startInProcessPair(SHORT_TEST
                        + "-b ./kinds --override '-n 40 -w 0' --html ./page.html --csv ./run.csv --json ./run.json")
                .assertExitCode(1);
        Browser page = new Browser(this, "page.html");

        assertThat(page.findElement("header").getText())
                .contains(
                        MachineInfo.getHostName(),
                        "FAIL: 1 of 1 missed a bound",
                        "3 measured, 1 could not run, 1 skipped");
        assertThat(page.getTexts("#overview h2")).containsExactly("Missed bounds", "Failures", "Warnings");
        assertThat(page.getRowNames()).hasSize(5).startsWith(MARKUP_NAME);
        assertThat(page.getTexts("img")).isEmpty();
        assertThat(page.getChartTitles()).containsExactly(SIZES, "Tail latency");
        assertThat(page.evaluateOnChart(SIZES, "series[0].data.map((each) => each.symbol)"))
                .isEqualTo(readResults("run.json").stream()
                        .limit(2)
                        .sorted(Comparator.comparingDouble(result -> result.number(Column.SIZE)))
                        .map(result -> result.has(Column.DISTURBED) ? "rect" : "diamond")
                        .collect(Collectors.joining(",")));
        assertThat(Words.split(page.findElement("#machines code").getText())).contains("-n 40 -w 0");
        assertThat(readFile(directory.resolve("run.csv"))).contains(",fail,p50_us<0.001");
        assertThat(Base64.getDecoder()
                        .decode(page.driver.print(new PrintOptions()).getContent()))
                .asString(StandardCharsets.ISO_8859_1)
                .contains("/Image");
    }

    @Test
    void seriesHaveBatchNamesAndShareAColourAcrossRuns() {
        writeFile("lines", "cold -w 0\nwarm -w 0 -n 60\npaced --rate 5k -n 20\n");
        String run = "a-run-with-a-name-that-is-long-enough-to-need-a-legend-row-of-its-own-";
        startInProcessPair(SHORT_TEST + "-t tag_lat -b ./lines --sweep size=1000..1500+250 --json ./" + run + "1.json")
                .assertExitCode(0);
        writeFile(
                run + "2.json",
                readFile(directory.resolve(run + "1.json"))
                        .replaceAll("\"(mean|p50|p99)_us\":[\\d.E]+", "\"$1_us\":9900000"));
        Browser page = openReport(run + "1", run + "2");

        assertThat(page.getTexts("#charts h2")).startsWith(SIZES, SIZES).doesNotContain("Latency against load");
        assertThat(page.describeSeries(SIZES).replace(run, ""))
                .isEqualTo(
                        "1: cold p50=3,2: cold p50=3,1: cold p99=3,2: cold p99=3,1: warm p50=3,2: warm p50=3,1: warm p99=3,2: warm p99=3");
        assertThat(String.join(",", page.getSeriesColors(SIZES))).matches("((#\\w+),\\2,?){4}");
        assertThat(Set.copyOf(page.getSeriesColors(SIZES))).hasSize(4);
        assertThat(page.evaluateOnChart(SIZES, "series.map((each) => each.lineStyle.type === 'solid')"))
                .matches("(true,false,?){4}");
        assertThat(page.getChartText(SIZES))
                .contains(
                        SIZES,
                        "One way",
                        "message size",
                        "|1,000 B|",
                        "|1,250 B|",
                        "|1,500 B|",
                        "|10 s|",
                        run + "2: ",
                        "warm")
                .doesNotContain("KiB");
        assertThat(page.getTexts("#results td.worse")).hasSize(9).allMatch(change -> change.startsWith("+"));

        assertThat(String.join("|", page.readTooltip(SIZES, 1)).replace(run, ""))
                .matches("1,250 B(\\|2: \\w+ p\\d+: 9.9 s[^|]*mean latency \\+[^|]*){4}(\\|1: [^|]+){4}");
        page.setFilter(run + "2");
        assertThat(page.getRowNames()).hasSize(9);
    }

    @Test
    void selectionsPersistAcrossFilterThemeAndNavigation() {
        startInProcessPair(
                        SHORT_TEST
                                + "--sweep transport=tcp,uds --sweep test=tag_lat,tag_bw --sweep size=64,64K,1M --html ./page.html")
                .assertExitCode(0);
        Browser page = new Browser(this, "page.html");
        assertThat(page.fitsWidth("#table .scroll")).isTrue();
        String udsColor = page.getSeriesColors(SIZES).getLast();
        page.moveMouseTo(
                        SIZES,
                        "chart.getZr().storage.getDisplayList().find((each) => each.style.text === 'tcp/tag_lat p50').transformCoordToGlobal(45, 6)")
                .click()
                .perform();
        page.findElement("#results .name button").sendKeys(Keys.ENTER);
        int selectedCount = page.getTexts("#results input:checked").size();
        page.findElement("#results input:checked").sendKeys(Keys.SPACE);
        page.findElement("#sort-mean_us").sendKeys(Keys.ENTER);
        assertThat(page.driver.switchTo().activeElement().getText()).isEqualTo("mean µs");
        assertThat(page.getRowNames().subList(0, 6)).allMatch(name -> name.contains("tag_lat"));

        page.setFilter("64");
        assertThat(page.getRowNames()).hasSize(4).allMatch(name -> name.endsWith("/64"));
        page.setFilter("nonesuch");
        assertThat(page.findElement("#matches").getText()).startsWith("Nothing matches");
        page.setFilter("uds");
        assertThat(page.getSeriesColors(SIZES)).startsWith(udsColor);
        page.setFilter("");
        page.findElement("#theme").click();
        page.findElement("#units").click();
        page.driver.manage().window().setSize(new org.openqa.selenium.Dimension(1400, 900));
        assertThat(page.evaluateOnChart(SIZES, "chart.getOption().legend[0].selected['tcp/tag_lat p50']"))
                .isEqualTo("false");
        assertThat(page.getTexts(".details")).hasSize(1);
        assertThat(page.getTexts("#results input:checked")).hasSize(selectedCount - 1);
        assertThat(page.getChartText("Bandwidth")).contains("Mbit/s");

        page.setFilter("1 MiB");
        page.driver.get("about:blank");
        page.driver.navigate().back();
        assertThat(page.findElement("#filter").getDomProperty("value")).isEqualTo("1 MiB");
        assertThat(page.getRowNames()).hasSize(4).allMatch(name -> name.endsWith("/1048576"));
    }

    @Test
    void drawsLoadsDirectionsAndTcpStateOverTime() {
        writeFile("kinds", """
        idle -t tag_lat --rate 500
        loaded -t tag_lat --rate 500 --load '-t tag_bw --bitrate 50M --bidir'
        curve -t tag_lat -s 64 --duration 100ms -b rates
        """);
        writeFile("rates", "1k --rate 1k\n100M --rate 100M\n");
        startInProcessPair("-w 0 -E sleep --duration 400ms --interval 50ms -b ./kinds --html ./page.html")
                .assertExitCode(0);
        Browser page = new Browser(this, "page.html");

        assertThat(page.getChartTitles())
                .contains(
                        "Latency against load",
                        "Latency, idle and under load",
                        "Latency over time",
                        "Send time over time",
                        "Throughput over time",
                        "Round trip over time",
                        "Window over time");
        assertThat(page.getChartText("Throughput")).contains("loaded/load/forward", "loaded/load/reverse");
        assertThat(page.evaluateOnChart(
                        "Latency against load", "series[0].data.map((each) => each.symbol + (each.point.x < 5e7))"))
                .endsWith("triangletrue");
        assertThat(page.openDetails("loaded/load/forward"))
                .contains("Options: -t tag_bw --bitrate 50M --bidir")
                .noneMatch(line -> line.contains("tag_lat"));
        assertThat(page.getTexts("#machines tr")).contains("interfacelolo");
    }

    @Test
    void showsThousandsOfRows() {
        startInProcessPair("-x shm -w 0 -n 5 --sweep size=7777 --json ./one.json")
                .assertExitCode(0);
        List<String> lines = readFile(directory.resolve("one.json")).lines().toList();
        writeFile(
                "a.json",
                IntStream.rangeClosed(1, 1000)
                        .mapToObj(size -> lines.get(1).replaceAll("(?<=[\":])7777\\b", "" + size) + "\n")
                        .collect(Collectors.joining("", lines.getFirst() + "\n", "")));
        writeFile("b.json", readFile(directory.resolve("a.json")));
        Browser page = openReport("a", "b");
        page.findElement("#sort-size").click();
        page.findElement("#sort-size").click();

        assertThat(page.getRowNames()).hasSize(300).startsWith("a: 1000");
        assertThat(page.describeSeries(SIZES))
                .isEqualTo(
                        "a: tag_lat shm p50=1000,b: tag_lat shm p50=1000,a: tag_lat shm p99=1000,b: tag_lat shm p99=1000");
    }

    @Test
    void tableOfALongRunGrowsOnRequestAndItsTruncatedPageOpens() {
        startInProcessPair("-x uds -t tag_bw --bidir -w 0 -n 1 -E sleep --sweep size=1..155+1 --html ./page.html")
                .assertExitCode(0);
        Browser page = new Browser(this, "page.html");

        assertThat(page.getRowNames()).hasSize(300);
        String title = "Bandwidth against message size";
        assertThat(page.describeSeries(title)).matches(".*forward.*=155,.*reverse.*=155");
        assertThat(page.getChartText(title)).contains("|1 B|", "|155 B|");
        assertThat(page.findElement("#more").getText()).isEqualTo("Show more (300 of 310)");
        page.findElement("#more").click();
        assertThat(page.getRowNames()).hasSize(310).endsWith("155/reverse");
        assertThat(page.findElement("#more").isDisplayed()).isFalse();

        String html = readFile(directory.resolve("page.html"));
        writeFile("page.html", html.substring(0, html.lastIndexOf("\"facts\"")));
        page.driver.navigate().refresh();
        assertThat(page.findElement("#summary").getText()).startsWith("309 measured");
        assertThat(page.getChartTitles()).contains(title);
    }

    @Test
    void drawsADeviceTimelineFromASavedRun() {
        startInProcess("report "
                        + PROJECT.resolve("perftest-core/src/test/resources/perftest/report/file/format-1.json")
                        + " --html ./page.html")
                .assertExitCode(0);

        Browser page = new Browser(this, "page.html");

        assertThat(page.getChartText("Device timeline: copy")).contains("NDRANGE");
        assertThat(page.driver.executeScript(
                        "return getChartInstances(document.body).map((each) => each.getOption().title[0].subtext)"))
                .asString()
                .contains("DEVICEMEM counts each byte twice");
    }
}
