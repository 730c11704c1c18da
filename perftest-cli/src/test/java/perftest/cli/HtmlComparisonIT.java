package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.Requirement;

/** The HTML report's comparisons between runs and between hosts. */
class HtmlComparisonIT extends HtmlTestBase {
    private static final int HOST_COUNT = 16;

    /** The printable width of an A4 page. */
    private static final int PAPER_PIXELS = 720;

    @Test
    void threeRunsListEveryChangeByRatioWithItsCaveats() {
        writeFile(
                "plan",
                "host/lat -t tag_lat\nhost/bw -t tag_bw\nHOST2DEV -t tag_lat\nb -t tag_lat\nudp -t tag_lat -x udp\n");
        for (String run : List.of("a", "b", "c")) {
            saveRun(run, SHORT_TEST + "-b ./plan" + (run.equals("c") ? " -s 16" : ""));
        }
        updateResults("a", result -> withValues(result, 100, 100, 40));
        updateResults("b", result -> withValues(result, 110, 4, 200));
        updateResults("c", result -> withValues(result, result.name().equals("host/lat") ? 581 : 99, 101, 40));
        Browser page = openReport("a", "b", "c");

        page.findElement(".changes button").click();
        List<String> changes = page.getTexts(".changes li");
        assertThat(changes).hasSize(10);
        assertThat(changes.get(0))
                .startsWith("b: host/bw: bandwidth 100 MiB/s → 4 MiB/s, -96.0%, worse")
                .contains("no confidence interval", "the core distance went from 40 to 200 ns");
        assertThat(changes.get(1))
                .startsWith("c: host/lat: mean latency 100 µs → 581 µs, +481.0%, worse")
                .contains("differs: size 8 -> 16")
                .doesNotContain("core distance");
        assertThat(page.evaluateOnChart(
                        "Tail latency",
                        "series.slice(0, 3).map((each) => each.name + ' ' + each.lineStyle.type).join(';')"))
                .isEqualTo("a: host/lat solid;b: host/lat 8,4;c: host/lat 2,3");

        page.setFilter("b:");
        assertThat(page.getRowNames()).hasSize(5).allMatch(name -> name.startsWith("b: "));
        page.setFilter("c: host");
        assertThat(page.getRowNames()).containsExactly("c: host/lat", "c: host/bw");
    }

    private static Result withValues(Result result, double meanUs, double bandwidthMibS, long coreDistanceNs) {
        return result.with(Map.of(
                Column.MEAN_US,
                meanUs,
                Column.BANDWIDTH_MIB_S,
                bandwidthMibS,
                Column.CORE_DISTANCE_NS,
                coreDistanceNs));
    }

    @Test
    void heatMapOfLongNamesFitsTheScreenAndThePaper() {
        saveRun("run", SHORT_TEST + "-t tag_bw");
        Result template = readResults("run.json").getFirst();
        List<Result> pairs = new ArrayList<>();
        for (long client = 0; client < HOST_COUNT; client++) {
            for (long server = 0; server < HOST_COUNT; server++) {
                if (client != server) {
                    pairs.add(template.with(Map.of(
                            Column.CLIENT_RANK,
                            client,
                            Column.CLIENT_HOST,
                            formatHostName(client),
                            Column.SERVER_RANK,
                            server,
                            Column.SERVER_HOST,
                            formatHostName(server),
                            Column.BANDWIDTH_MIB_S,
                            11_000.0,
                            Column.OUTLIER,
                            "no",
                            Column.STATUS,
                            client == 9 ? "failed" : "ok",
                            Column.REASON,
                            "connection refused")));
                }
            }
        }
        replaceResults("run", pairs);
        Browser page = openReport("run");
        page.findElement("#theme").click();

        assertThat(page.fitsWidth("#matrices .scroll")).isTrue();
        assertThat(page.getTexts(".heat .absent")).hasSize(HOST_COUNT).containsOnly("–");
        assertThat(page.driver.findElements(By.cssSelector(".heat .pair-failed")))
                .hasSize(HOST_COUNT - 1)
                .allMatch(cell -> cell.getCssValue("background-color").equals("rgba(170, 30, 220, 1)"));
        page.setFilter("accelerator-compute-node1");
        assertThat(page.getRowNames()).hasSize(2 * (HOST_COUNT - 1));

        page.driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", "print"));
        assertThat(page.findElement(".heat").getSize().getWidth()).isLessThan(PAPER_PIXELS);
    }

    @Test
    void headlineCountsTheBoundsOfPairsThatHaveNoRow() {
        saveRun("run", SHORT_TEST + "-t tag_bw");
        Result template = readResults("run.json").getFirst();
        replaceResults(
                "run",
                LongStream.range(1, 20)
                        .mapToObj(rank -> template.with(Map.of(Column.CLIENT_RANK, rank, Column.SERVER_RANK, 0L))
                                .withVerdict(Requirement.parseList(rank <= 3 ? "size>1e9" : "size>1")))
                        .toList());
        String hosts = String.join(",", Collections.nCopies(20, "{\"name\":\"node\"}"));
        writeFile(
                "run.json",
                readFile(directory.resolve("run.json")).replace("\"hosts\":[]", "\"hosts\":[" + hosts + "]"));

        Browser page = openReport("run");

        assertThat(page.getRowNames()).hasSize(3);
        assertThat(page.findElement("header").getText()).contains("FAIL: 3 of 19 missed a bound");
    }

    private static String formatHostName(long rank) {
        return "accelerator-compute-node" + rank + ".rack.example";
    }
}
