package perftest.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import perftest.report.GateResults;
import perftest.report.file.SavedRun;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Trial;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.spec.Requirement;
import perftest.text.Units;

class RegressionGateTest {
    private static final int SIMULATION_COUNT = 200;

    static SavedRun createRun(Result... results) {
        return new SavedRun(
                Path.of("run.json"),
                new RunInfo(List.of(), Instant.EPOCH, List.of(), Map.of(), Map.of(), List.of()),
                List.of(results),
                false);
    }

    private static Result createLatencyResult(long... trialsNs) {
        return Measurements.createLatencyResult("lat", trialsNs);
    }

    private static GateResults evaluateGate(List<SavedRun> baselines, SavedRun newer, Column metric, String... bounds) {
        Comparison comparison = new Comparison(baselines, newer, metric);
        Map<Boolean, List<String>> kinds =
                Stream.of(bounds).collect(Collectors.partitioningBy(bound -> bound.endsWith("%")));
        return new GateResults(
                comparison,
                new RegressionGate(
                                kinds.get(true).stream()
                                        .map(bound -> RegressionGate.Scoped.parse(bound, Units::parsePercent))
                                        .toList(),
                                kinds.get(false).stream()
                                        .map(bound -> RegressionGate.Scoped.parse(bound, Requirement::parseList))
                                        .toList())
                        .evaluate(comparison),
                false);
    }

    private static GateResults evaluateGate(SavedRun baselines, SavedRun newer, String... bounds) {
        return evaluateGate(List.of(baselines), newer, null, bounds);
    }

    private static List<SavedRun> createBaselines(long... latenciesNs) {
        return LongStream.of(latenciesNs)
                .mapToObj(nanos -> createRun(createLatencyResult(nanos)))
                .toList();
    }

    /** Returns a result whose {@code metric} is the mean of {@code trialValues}. */
    private static Result createResult(String name, Column metric, double... trialValues) {
        return new Result(
                List.of(name),
                Map.of(
                        Column.NAME,
                        name,
                        Column.STATUS,
                        "ok",
                        Column.TRIAL_METRIC,
                        metric.key(),
                        metric,
                        DoubleStream.of(trialValues).average().orElseThrow()),
                Map.of(),
                Map.of(),
                DoubleStream.of(trialValues)
                        .mapToObj(value -> new Trial(1000, 1, value, value, value, value, value))
                        .toList(),
                List.of(),
                List.of(),
                "");
    }

    private static GateResults evaluateValues(Column metric, double[] baselines, double... currentTrials) {
        return evaluateGate(
                DoubleStream.of(baselines)
                        .mapToObj(value -> createRun(createResult("test", metric, value)))
                        .toList(),
                createRun(createResult("test", metric, currentTrials)),
                null,
                "10%");
    }

    @Test
    void oneBaselineGivesAnIntervalFromTheTrials() {
        Function<Long, Result> stream = nanos -> Measurements.createResult(
                List.of("bw"), "-t tag_bw -O " + nanos, Measurements.createUniform(1000, nanos, 1));
        GateResults results = evaluateGate(
                createRun(
                        createLatencyResult(950, 1000, 1050),
                        createLatencyResult(950, 1000, 1050),
                        stream.apply(2000L)),
                createRun(
                        createLatencyResult(1400, 1500, 1600),
                        createLatencyResult(1069, 1169, 1269),
                        stream.apply(1000L)),
                "10%");

        assertThat(results.formatText())
                .containsPattern("lat +mean_us +1 +1.5 +\\+50.0% \\[.*] +worse +fail")
                .containsPattern("lat #2 .* \\+16.9% \\[.*] +within noise +inconclusive")
                .containsPattern("bw +bandwidth_mib_s .* \\+100.0% +better +pass")
                .contains("bw differs: window 2000 -> 1000", "1 passed, 1 failed, 1 inconclusive");
        assertThat(results.listReasons().get(1)).contains("includes that limit; use more --trials");
    }

    @Test
    void severalBaselinesGiveAPredictionIntervalOnALogScale() {
        List<SavedRun> baselines = createBaselines(800, 900, 1000, 1100, 1200);

        // The geometric mean is 989.88, the logarithms' standard deviation 0.16029, and t(4) * sqrt(1 + 1/5) is 3.0414.
        assertThat(evaluateGate(baselines, createRun(createLatencyResult(1200)), null, "10%")
                        .formatText())
                .containsPattern("0.98988 +1.2 +\\+21.2% \\[-25.5%, \\+97.4%] +within noise +inconclusive");
        assertThat(evaluateGate(baselines, createRun(createLatencyResult(1080)), null, "10%")
                        .countOutcomes(RegressionGate.Outcome.PASS))
                .isOne();
        assertThat(evaluateGate(baselines, createRun(createLatencyResult(1800)), null, "10%")
                        .countFailures())
                .isOne();
    }

    @Test
    void partialResultCannotPass() {
        SavedRun partial = createRun(createLatencyResult(1000).with(Map.of(Column.PARTIAL, "yes")));
        GateResults results = evaluateGate(createBaselines(900, 1000, 1100), partial, null, "10%");
        assertThat(results.countFailures()).isOne();
        assertThat(results.formatText()).contains("ok before, partial now");
    }

    @Test
    void noisyBaselinesCannotHideALargeRegression() {
        assertThat(evaluateValues(Column.BANDWIDTH_MIB_S, new double[] {450, 800, 1158, 1500, 1880}, 38)
                        .formatText())
                .containsPattern("-96.3% \\[-99.1%, -85.3%] +worse +fail");
        assertThat(evaluateValues(Column.MEAN_US, new double[] {0.05, 0.2, 0.8}, 0.2 * 82)
                        .countFailures())
                .isOne();
        assertThat(evaluateValues(Column.MEAN_US, new double[] {1, 100}, 10 * 4.5)
                        .countFailures())
                .isOne();
    }

    @Test
    void dispersionOfTheNewRunCountsOnlyUpToItsBestTrial() {
        double[] baselines = {6.0, 6.1, 6.2};

        assertThat(evaluateValues(Column.MEAN_US, baselines, 61, 62, 146).countFailures())
                .isOne();
        assertThat(evaluateValues(Column.MEAN_US, baselines, 9, 10, 40).countFailures())
                .isOne();
        assertThat(evaluateGate(
                                createRun(createLatencyResult(6000, 6100, 6200)),
                                createRun(createLatencyResult(9000, 10_000, 40_000)),
                                "10%")
                        .countFailures())
                .isOne();
        assertThat(evaluateValues(Column.MEAN_US, baselines, 6, 6.2, 20)
                        .countOutcomes(RegressionGate.Outcome.INCONCLUSIVE))
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"0,0,0,PASS", "0,0,1,FAIL", "0,4,3,INCONCLUSIVE", "0,4,40,FAIL", "3,4,0,PASS"})
    void aMetricCanBeZero(
            double firstBaseline, double secondBaseline, double current, RegressionGate.Outcome expected) {
        assertThat(evaluateValues(Column.LOST_PERCENT, new double[] {firstBaseline, secondBaseline}, current)
                        .countOutcomes(expected))
                .isOne();
    }

    /**
     * Simulates a noisy virtual machine: 15 tests of three trials, with log-normal scatter of 5 to 30% between runs and 5%
     * between trials. Three tests are bimodal, with modes 2.6 times apart that can also switch between trials.
     */
    private static SavedRun simulateRun(Random random, IntToDoubleFunction slowdownByTest) {
        Result[] results = new Result[15];
        for (int test = 0; test < results.length; test++) {
            double scatter = 0.05 + 0.25 * test / (results.length - 1);
            double runTime = slowdownByTest.applyAsDouble(test) * Math.exp(scatter * random.nextGaussian());
            boolean isLatency = test % 2 == 0;
            boolean isSlowMode = random.nextBoolean();
            double[] trials = new double[3];
            for (int trial = 0; trial < trials.length; trial++) {
                isSlowMode ^= random.nextDouble() < 0.1;
                double time =
                        runTime * (test % 5 == 3 && isSlowMode ? 2.6 : 1) * Math.exp(0.05 * random.nextGaussian());
                trials[trial] = isLatency ? time : 1 / time;
            }
            results[test] = createResult("test" + test, isLatency ? Column.MEAN_US : Column.BANDWIDTH_MIB_S, trials);
        }
        return createRun(results);
    }

    /** Returns the gate's results for {@link #SIMULATION_COUNT} runs, each with baselines of its own. */
    private static List<GateResults> simulateGate(int baselineCount, IntToDoubleFunction slowdownByTest) {
        Random random = new Random(1);
        return Stream.generate(() -> evaluateGate(
                        Stream.generate(() -> simulateRun(random, _ -> 1))
                                .limit(baselineCount)
                                .toList(),
                        simulateRun(random, slowdownByTest),
                        null,
                        "10%"))
                .limit(SIMULATION_COUNT)
                .toList();
    }

    private static double getFailureRate(List<GateResults> runs) {
        return (double) runs.stream().filter(run -> run.countFailures() > 0).count() / runs.size();
    }

    @Test
    void unchangedRunsRarelyFailAndMostOfTheirTestsPass() {
        List<GateResults> runs = simulateGate(5, _ -> 1);

        assertThat(getFailureRate(runs)).isLessThanOrEqualTo(1.0 / 20);
        assertThat(runs.stream()
                        .mapToLong(run -> run.countOutcomes(RegressionGate.Outcome.PASS))
                        .sum())
                .isGreaterThan(SIMULATION_COUNT * 15 * 6 / 10);
    }

    @Test
    void aTwofoldSlowdownFailsTheRun() {
        assertThat(getFailureRate(simulateGate(5, _ -> 2))).isGreaterThanOrEqualTo(18.0 / 20);
    }

    @ParameterizedTest
    @CsvSource({"5,0", "10,2"})
    void aTwofoldSlowdownOfOneTestFailsIfItsScatterIsLow(int baselineCount, int slowedTest) {
        assertThat(getFailureRate(simulateGate(baselineCount, test -> test == slowedTest ? 2 : 1)))
                .isGreaterThanOrEqualTo(18.0 / 20);
    }

    @Test
    void aTwentyfoldSlowdownFailsEveryRunAndNearlyEveryTest() {
        List<GateResults> runs = simulateGate(5, _ -> 20);

        assertThat(getFailureRate(runs)).isOne();
        assertThat(runs.stream().mapToLong(GateResults::countFailures).sum())
                .isGreaterThanOrEqualTo(SIMULATION_COUNT * 15 * 999 / 1000);
    }

    @Test
    void failOnInconclusiveMakesItAJunitFailure() {
        GateResults lenient =
                evaluateGate(createBaselines(800, 1000, 1200), createRun(createLatencyResult(1200)), null, "10%");
        GateResults strict = new GateResults(lenient.comparison(), lenient.rulings(), true);

        assertThat(lenient.formatJunit()).contains("failures=\"0\"", "skipped=\"1\"", "<skipped ");
        assertThat(strict.formatJunit()).contains("failures=\"1\"", "skipped=\"0\"", "<failure ");
    }

    @Test
    void aTestThatNoRunMeasuredHasNoVerdict() {
        Result measured = Measurements.createLatencyResult("other", 1000);
        Result skipped = Measurements.createFailedResult("lat", "no GPU").with(Map.of(Column.STATUS, "skipped"));
        SavedRun both = createRun(measured, skipped);

        assertThat(evaluateGate(both, both, "p99_us<1ms", "10%").formatText()).contains("1 passed, 0 failed");
        assertThat(evaluateGate(createRun(measured), both, "p99_us<1ms").formatText())
                .contains("1 passed, 0 failed");
        assertThat(evaluateGate(createRun(measured, createLatencyResult(1000)), both, "p99_us<1ms")
                        .formatText())
                .contains("1 passed, 1 failed");
        assertThat(evaluateGate(createRun(skipped), createRun(skipped), "p99_us<1ms")
                        .listReasons())
                .containsExactly("--require: the new run has no measured result");
    }

    @Test
    void valueDecidesWithoutAnIntervalAndTheLastBoundApplies() {
        SavedRun baselines = createRun(
                Measurements.createLatencyResult("tcp/a", 1000), Measurements.createLatencyResult("shm/a", 1000));
        SavedRun newer = createRun(
                Measurements.createLatencyResult("tcp/a", 1200), Measurements.createLatencyResult("shm/a", 1200));

        assertThat(evaluateGate(baselines, newer, "10%", "shm/*:25%").listReasons())
                .containsExactly("tcp/a: mean_us is 20.0% worse, which exceeds --fail-above 10%");
        assertThat(evaluateGate(baselines, newer, "shm/*:mean_us<1100ns").listReasons())
                .containsExactly("shm/a: mean_us<1.1 is missed: mean_us is 1.2");
        assertThat(evaluateGate(List.of(baselines), newer, Column.RATE_MSG_S, "10%")
                        .listReasons())
                .hasSize(2)
                .allMatch(line -> line.contains("rate_msg_s is 16.7% worse"));
        assertThatThrownBy(() -> evaluateGate(baselines, newer, "udp/*:10%"))
                .hasMessageContaining("no test of these runs is named 'udp/*'");
    }

    @Test
    void gateFailsOnUnmeasuredTests() {
        Result kept = Measurements.createLatencyResult("kept", 1000);
        Result failed = Measurements.createFailedResult("bad", "it broke");
        GateResults results = evaluateGate(
                createRun(
                        kept,
                        Measurements.createLatencyResult("gone", 1000),
                        Measurements.createLatencyResult("bad", 1000)),
                createRun(kept, failed, Measurements.createLatencyResult("added", 1000)),
                "10%");

        assertThat(results.formatText())
                .contains(
                        "gone: only in",
                        "added: only in",
                        "bad: ok before, failed (it broke) now",
                        "1 passed, 2 failed");
        assertThat(evaluateGate(createRun(failed), createRun(kept), "10%").countOutcomes(RegressionGate.Outcome.FAIL))
                .isOne();
        assertThat(evaluateGate(List.of(createRun(kept)), createRun(kept), Column.JITTER_US, "10%")
                        .countOutcomes(RegressionGate.Outcome.FAIL))
                .isOne();
    }

    @Test
    void nameIsEscapedInMarkdownAndXml() throws Exception {
        String name = "a|`b` <i>@all</i> & \"c\"";
        GateResults results = evaluateGate(
                createRun(Measurements.createLatencyResult(name, 1000)),
                createRun(Measurements.createLatencyResult(name, 2000)),
                "10%");
        Document xml = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(results.formatJunit().getBytes(UTF_8)));

        assertThat(results.formatMarkdown())
                .contains("| `` a\\|`b` <i>@all</i> & \"c\" `` | mean_us | 1 | 2 | +100.0% worse | **fail** |");
        assertThat(xml.getElementsByTagName("failure")
                        .item(0)
                        .getParentNode()
                        .getAttributes()
                        .getNamedItem("name")
                        .getNodeValue())
                .isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource({
        "p99_us<1ms,p99_us<1000",
        "p99_us < 250 ns,p99_us<0.25",
        "elapsed_s>500ms,elapsed_s>0.5",
        "bandwidth_mib_s>1GiB/s,bandwidth_mib_s>1024",
        "bandwidth_mbit_s>=9.4Gbit,bandwidth_mbit_s>=9400",
        "lost_percent<0.1%,lost_percent<0.1",
        "rate_msg_s>10k,rate_msg_s>10000",
        "cwnd_bytes>1MiB,cwnd_bytes>1048576",
        "p50_us<1e3,p50_us<1000"
    })
    void boundAcceptsAUnit(String input, String expected) {
        assertThat(Requirement.join(Requirement.parseList(input))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"p99_us<1Gbit", "lost<1ms", "bandwidth_mbit_s>9G", "lost_percent<1us"})
    void incompatibleUnitIsRejected(String input) {
        assertThatThrownBy(() -> Requirement.parseList(input))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(" takes ");
    }
}
