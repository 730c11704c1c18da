package perftest.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.io.TextOutput;
import perftest.report.CompositeReport;
import perftest.report.file.JsonFile;
import perftest.report.file.SavedRun;
import perftest.report.table.BandwidthUnit;
import perftest.report.table.PairTable;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.text.Units;

class CoordinatorTest {
    private static final Result FAILED =
            createResult(0).with(Map.of(Column.STATUS, "failed", Column.REASON, "no route"));

    @TempDir
    Path directory;

    private final List<Result> results = new ArrayList<>();
    private final Map<HostPair, Integer> runCounts = new HashMap<>();
    private ScriptedHosts scripted;

    private static Result createResult(double mibS) {
        Map<Column, Object> columns =
                new EnumMap<>(Map.of(Column.NAME, "tag_bw", Column.STATUS, "ok", Column.TEST, "tag_bw"));
        if (mibS > 0) {
            columns.putAll(Map.of(
                    Column.TRIAL_METRIC,
                    "bandwidth_mib_s",
                    Column.BANDWIDTH_MIB_S,
                    mibS,
                    Column.BANDWIDTH_MBIT_S,
                    8 * mibS,
                    Column.RATE_MSG_S,
                    mibS,
                    Column.ELAPSED_S,
                    1.0));
        }
        return new Result(List.of(), columns, Map.of(), Map.of(), List.of(), List.of(), List.of(), "");
    }

    /** Returns the table. */
    private String runTest(int hostCount, Pairing pairing, ScriptedHosts.Script script) throws IOException {
        scripted = new ScriptedHosts(hostCount, pair -> {
            runCounts.merge(pair, 1, Integer::sum);
            return script.getResult(pair);
        });
        try (CompositeReport reports = new CompositeReport(() -> {})) {
            reports.add(new JsonFile(TextOutput.open(directory.resolve("run.json"), () -> false)));
            reports.add(new PairTable(
                    TextOutput.open(directory.resolve("table"), () -> false), BandwidthUnit.BYTES, false));
            scripted.run(pairing, reports);
        }
        results.clear();
        results.addAll(SavedRun.read(directory.resolve("run.json")).results());
        return Files.readString(directory.resolve("table"));
    }

    private List<HostPair> listOutliers() {
        return results.stream()
                .filter(result -> result.text(Column.OUTLIER).equals("yes"))
                .map(HostPair::of)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 9, 40})
    void healthyClusterHasNoOutlierDespiteNoiseAndPauses(int hostCount) throws IOException {
        Random random = new Random(hostCount);
        String table = runTest(
                hostCount,
                Pairing.ALL,
                pair -> createResult((runCounts.get(pair) == 1 && random.nextInt(50) == 0 ? 0.3 : 1)
                        * (1000 + 40 * random.nextGaussian())));

        assertThat(table).contains("no outliers");
        assertThat(results)
                .hasSize(hostCount * (hostCount - 1))
                .allMatch(result -> result.text(Column.OUTLIER).equals("no"));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 40})
    void onlyTheSlowHostIsReported(int hostCount) throws IOException {
        String table = runTest(
                hostCount,
                Pairing.ALL,
                pair -> createResult(pair.client() == 1 ? 450 : pair.server() == 1 ? 600 : 1000));

        assertThat(table).endsWith("""
node1 sends at 45% of the median, to every host
node1 receives at 60% of the median, from every host

""");
        assertThat(listOutliers()).hasSize(2 * (hostCount - 1));
        assertThat(scripted.commands).hasSizeLessThan(hostCount * (hostCount - 1) + 10);
    }

    @Test
    void retestConfirmsSlowPairAndClearsTransientOne() throws IOException {
        HostPair bad = new HostPair(2, 9);
        HostPair transientlySlow = new HostPair(3, 4);
        String table = runTest(
                14,
                Pairing.ALL,
                pair -> createResult(
                        pair.equals(bad) || (pair.equals(transientlySlow) && runCounts.get(pair) == 1) ? 400 : 1000));

        assertThat(table)
                .contains(
                        "182 pairs of 14 hosts: worst 400",
                        "only node2 → node9 is slow, at 40% of the median",
                        "1 pair measured worse");
        assertThat(listOutliers()).containsExactly(bad);
        assertThat(results)
                .filteredOn(result -> HostPair.of(result).equals(transientlySlow))
                .singleElement()
                .extracting(
                        result -> result.number(Column.BANDWIDTH_MIB_S), result -> result.number(Column.ALONE_FIGURE))
                .containsExactly(400.0, 1000.0);
    }

    @Test
    void hostWideLossIsAnOutlierButQueueOverflowOnOnePairIsNot() throws IOException {
        String table = runTest(
                6,
                Pairing.ALL,
                pair -> createResult(1000)
                        .with(Map.of(
                                Column.LIMITED_BY,
                                "path",
                                Column.RETRANSMIT_PERCENT,
                                pair.server() == 3 || pair.equals(new HostPair(0, 1)) ? 2.0 : 0.0)));

        assertThat(table).endsWith("node3 loses 2% of its incoming traffic, from every host\n\n");
        assertThat(listOutliers()).hasSize(5);
    }

    @Test
    void pairsWithinOneHostDoNotSetTheMedian() throws IOException {
        assertThat(runTest(
                        4,
                        Pairing.ALL,
                        pair -> pair.client() < 3 && pair.server() < 3
                                ? createResult(9000).with(Map.of(Column.INTERFACE, "lo"))
                                : createResult(1000)))
                .contains("the median is 1000", "no outliers");
    }

    @Test
    void lostHostFailsOnlyItsOwnPairs() throws IOException {
        String table = runTest(6, Pairing.ALL, pair -> pair.client() == 2 ? null : createResult(1000));

        assertThat(table).contains("pairs failed: node2 was lost: it died");
        assertThat(results)
                .hasSize(30)
                .filteredOn(result -> result.status() != Status.OK)
                .extracting(HostPair::of)
                .hasSizeGreaterThan(8)
                .allMatch(pair -> pair.client() == 2 || pair.server() == 2);
    }

    @Test
    void unreachableHostGetsAShortConnectTimeout() throws IOException {
        assertThat(runTest(20, Pairing.ALL, pair -> pair.server() == 5 ? FAILED : createResult(1000)))
                .contains("19 pairs to node5 failed: no route");
        assertThat(results)
                .filteredOn(result -> result.status() == Status.FAILED)
                .hasSize(19);
        assertThat(scripted.commands)
                .filteredOn(
                        command -> command.pair().server() == 5 && command.options().connectTimeoutNs > Units.SECOND_NS)
                .hasSizeLessThan(6);
    }

    @Test
    void eachHostWarmsUpOnceInEachRole() throws IOException {
        runTest(16, Pairing.ALL, pair -> createResult(1000));

        assertThat(scripted.commands)
                .filteredOn(command -> !command.options().codeIsWarm)
                .hasSize(16);
    }

    @Test
    void completedRoundsAreSavedAndSurviveAnInterrupt() throws IOException {
        List<Integer> saved = new ArrayList<>();
        String table = runTest(4, Pairing.ALL, pair -> {
            if (runCounts.size() == 7) {
                saved.add(SavedRun.read(directory.resolve("run.json")).results().size());
                scripted.stopping = true;
            }
            return createResult(1000);
        });

        assertThat(saved).containsExactly(6);
        assertThat(results).hasSize(8).noneMatch(result -> result.has(Column.OUTLIER));
        assertThat(table)
                .endsWith("no verdict: 8 pairs ran but were not evaluated\n\n")
                .doesNotContain("outlier");
    }

    @Test
    void interruptedTestDoesNotPassItsBounds() throws IOException {
        String table = runTest(4, Pairing.ALL, pair -> {
            scripted.stopping = true;
            return createResult(1000).with(Map.of(Column.VERDICT, "pass"));
        });

        assertThat(table).contains("no bound is missed by the pairs that ran").doesNotContain("pass");
    }

    @Test
    void pairWithoutAValueHasNoVerdict() throws IOException {
        assertThat(runTest(3, Pairing.ALL, pair -> createResult(pair.equals(new HostPair(0, 1)) ? 0 : 1000)))
                .contains("no verdict: 1 pair ran but was not evaluated")
                .doesNotContain("no outliers");
    }

    @Test
    void incastRetestIsComparedWithAnIsolatedBaseline() throws IOException {
        String table = runTest(
                9,
                Pairing.INCAST,
                pair -> createResult((pair.client() == 4 ? 0.2 : 1) * (runCounts.get(pair) == 1 ? 125 : 1000)));

        assertThat(table).contains("only node4 → node0 is slow, at 20% of the median");
    }

    @Test
    void incastReportsTotalAndFairness() throws IOException {
        assertThat(runTest(3, Pairing.INCAST, pair -> createResult(pair.client() == 1 ? 110 : 90)))
                .contains("total 191 MiB/s, fairness 0.990");
        assertThat(results.get(2).columns())
                .containsEntry(Column.NAME, "tag_bw/total")
                .containsEntry(Column.BANDWIDTH_MIB_S, 200.0);
    }
}
