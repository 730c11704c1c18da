package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;

/** Throughput and timeouts in a cluster. */
@Isolated
class ClusterTimingIT extends ClusterTestBase {
    private static final String STREAM = " -t tag_bw -s 4K --units bits --json run.json ";

    /** Up to six JVMs share the CPUs. */
    @BeforeEach
    void disableC2() {
        addJvmOptions(COLD_JVM_OPTIONS);
    }

    @Test
    void onlyInjectedFaultsAreReported() {
        Cluster cluster = new Cluster(this, 5, "40mbit");
        cluster.runScript("sends", "2 12mbit");
        cluster.runScript("receives", "4 12mbit");
        cluster.runScript("pair", "3 5 12mbit");

        String table = cluster.startOnHead("perftest --hosts " + cluster.getHostList() + STREAM
                        + "-w 0 --duration 400ms --require 'bandwidth_mbit_s>20' --html run.html")
                .assertExitCode(3)
                .getStdout();

        assertThat(table)
                .containsPattern("node2 sends at \\d+% of the median, to every host")
                .containsPattern("node4 receives at \\d+% of the median, from every host")
                .contains("node3 → node5 is slow");
        assertThat(findPairs(result -> result.text(Column.OUTLIER).equals("yes")))
                .hasSize(8)
                .allMatch(pair -> pair.matches("node2>.*|.*>node4|node3>node5"));
        assertThat(startInProcess("report ./run.json --units bits")
                        .assertExitCode(0)
                        .getStdout())
                .isEqualTo(table);
        assertThat(startInProcess("compare ./run.json ./run.json")
                        .assertExitCode(0)
                        .getStdout())
                .contains("tag_bw node3->node5");
        Browser page = new Browser(this, "run.html");
        assertThat(page.findElement("body").getText())
                .contains("20 measured", "node3 → node5 is slow", "a bound is missed by 8 of 20 pairs");
        assertThat(page.getTexts(".heat .pair-outlier")).hasSize(8);
        assertOutliersLeadThePage(page);
        cluster.awaitAgentTermination();
    }

    private static void assertOutliersLeadThePage(Browser page) {
        assertThat(page.getTexts("#results .outlier .name"))
                .isEqualTo(page.getRowNames().subList(0, 8));
        assertThat(page.getColumn("retested alone").subList(0, 8)).anyMatch(cell -> cell.endsWith(" Mbit/s"));
        String cellInBits = page.findElement(".heat .pair-outlier").getText();
        page.findElement("#units").click();
        assertThat(page.findElement(".heat .pair-outlier").getText()).isNotEqualTo(cellInBits);
        assertThat(page.findElement("#matrices").getText()).contains("MiB/s").doesNotContain("Mbit/s");

        page.setFilter("node2->node5");
        assertThat(page.getRowNames()).containsExactly("tag_bw node2->node5");
        assertThat(page.getTexts(".heat")).hasSize(1);
        page.setFilter("outlier");
        assertThat(page.getRowNames()).hasSize(8);
        assertThat(page.getTexts(".heat")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"incast", "outcast"})
    void pairsThatShareAHostSumToItsLinkRate(String pairing) {
        Cluster cluster = new Cluster(this, 4, "10mbit");
        cluster.startOnHead("perftest --hosts " + cluster.getHostList() + STREAM
                        + "--duration 3s --congestion reno --pairs " + pairing)
                .assertExitCode(0);
        List<Result> results = readResults("run.json");

        assertThat(results).hasSize(4);
        assertThat(results.get(3).number(Column.BANDWIDTH_MBIT_S)).isBetween(6.0, 11.0);
        assertThat(results.get(3).number(Column.FAIRNESS)).isBetween(1.0 / 3, 1.0);
    }

    /** The timeout is real, because it expires in agents that ssh starts. */
    @Test
    void frozenAgentFailsOnlyItsPairs() {
        assertHostLossIsContained("STOP", "--timeout 2", "node2 was lost: it was silent for 2s");
    }
}
