package perftest.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import perftest.analysis.PairMatrix;
import perftest.analysis.PairValue;
import perftest.analysis.ResultBuilder;
import perftest.io.ScratchFile;
import perftest.plan.Applicability;
import perftest.plan.FlowPlan;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.report.Report;
import perftest.report.file.JsonFile;
import perftest.result.Result;
import perftest.result.Status;
import perftest.session.ClientOptions;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.Side;
import perftest.spec.SkipException;

/** Runs a test over the pairs of a cluster, detects outliers, and reports a result for each pair. */
public final class Coordinator {
    private final HostRegistry hosts;
    private final Pairing pairing;
    private final boolean serial;
    private final ClientOptions options;
    private final Log log;
    private final BooleanSupplier stopRequested;

    /** Receives a test's progress. */
    public interface Log {
        Log NONE = new Log() {};

        /** @param round 0-based */
        default void onRoundStarted(int round, int rounds) {}

        default void onRetest(String pair) {}

        default void onWarning(String line) {}
    }

    /** @param serial whether the pairs run one at a time */
    public Coordinator(
            HostRegistry hosts,
            Pairing pairing,
            boolean serial,
            ClientOptions options,
            Log log,
            BooleanSupplier stopRequested) {
        this.hosts = hosts;
        this.pairing = pairing;
        this.serial = serial;
        this.options = options;
        this.log = log;
        this.stopRequested = stopRequested;
    }

    /** Passes {@code report} a draft of each result when its round ends, and the final results at the end. */
    public void run(PlannedTest test, Report report) {
        try {
            requireApplicable(test.plan());
        } catch (Failure rejection) {
            report.result(new ResultBuilder(
                            test.path(), test.name(), test.plan(), test.plan().getPrimaryFlow(), Map.of())
                    .buildNotRun(rejection));
            return;
        }
        Optional<String> warning =
                serial ? Optional.empty() : CpuOversubscription.findWarning(hosts, pairing, test.plan());
        warning.ifPresent(log::onWarning);
        options.cpuOversubscribed = warning.isPresent();
        try (ScratchFile resultFile = new ScratchFile()) {
            new TestRun(test, report, resultFile).run();
        } catch (IOException e) {
            throw new Failure("cannot write the results to a temporary file", e);
        }
        report.testEnded();
    }

    /** Returns the number of results of {@code testPlan} if every pair is measured, including the totals. */
    public long getResultCount(TestPlan testPlan) {
        return (pairing.countPairs(hosts.size()) + (startsTogether() ? 1L : 0L)) * testPlan.getResultCount();
    }

    private boolean startsTogether() {
        return pairing.sharesHost() && !serial;
    }

    private void requireApplicable(TestPlan testPlan) {
        Applicability.check(testPlan);
        if (testPlan.runsOnDevice()) {
            throw new SkipException("the copy test does not run between hosts");
        } else if (testPlan.jvmOptions() != null) {
            throw new SkipException("--jvm needs -l or --ssh: each host of a cluster uses one JVM for all tests");
        } else if (startsTogether()
                && (testPlan.getPrimaryFlow().searchesRate()
                        || testPlan.getDuration().repeatsUntilSteady())) {
            throw new SkipException(
                    "with --bitrate max or --trials auto the pairs have no common measurement window; add --serial");
        }
    }

    /** Buffers the results in a file until outlier detection ends, since those of a large run exceed the heap. */
    private final class TestRun {
        private final PlannedTest test;
        private final Report report;
        private final ScratchFile resultFile;
        private final PairRounds rounds;
        private final List<FlowPlan> flows;
        private final Map<String, PairMatrix> matrices = new LinkedHashMap<>();
        private final Map<String, Result> totals = new LinkedHashMap<>();
        private final Map<String, OutlierRetester> retesters = new HashMap<>();

        TestRun(PlannedTest test, Report report, ScratchFile resultFile) {
            this.test = test;
            this.report = report;
            this.resultFile = resultFile;
            flows = test.plan().flows();
            rounds = new PairRounds(hosts, test, options, stopRequested);
        }

        void run() throws IOException {
            int roundCount = serial ? pairing.countPairs(hosts.size()) : pairing.countRounds(hosts.size());
            int startedRoundCount = 0;
            for (int round = 0; round < pairing.countRounds(hosts.size()) && !stopRequested.getAsBoolean(); round++) {
                List<HostPair> pairs = pairing.listPairs(hosts.size(), round);
                for (List<HostPair> concurrentPairs :
                        serial ? pairs.stream().map(List::of).toList() : List.of(pairs)) {
                    if (!stopRequested.getAsBoolean()) {
                        log.onRoundStarted(startedRoundCount++, roundCount);
                        storeRows(rounds.run(concurrentPairs, startsTogether()));
                    }
                }
            }
            // An interrupted test has missing or partial pairs, so its median is invalid for outlier detection.
            if (stopRequested.getAsBoolean()) {
                log.onWarning(test.name() + ": interrupted in round " + startedRoundCount + " of " + roundCount
                        + ", so outlier detection is skipped");
            } else {
                flows.stream().filter(flow -> !flow.isLoad()).forEach(this::detectOutliers);
            }
            BufferedReader reader = new BufferedReader(new InputStreamReader(resultFile.read(), UTF_8));
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                report.result(completeResult(JsonFile.parse(line)));
            }
            totals.values().forEach(report::result);
        }

        private void storeRows(List<PairRounds.Row> rows) throws IOException {
            for (PairRounds.Row row : rows) {
                resultFile.write((row.line() + "\n").getBytes(UTF_8));
                matrices.computeIfAbsent(row.result().name(), PairMatrix::new).add(row.result());
                report.draft(row.result());
            }
            if (startsTogether()) {
                rows.stream()
                        .map(PairRounds.Row::result)
                        .filter(result -> result.status() == Status.OK)
                        .collect(Collectors.groupingBy(Result::name, LinkedHashMap::new, Collectors.toList()))
                        .forEach((name, measured) -> totals.put(
                                name, PairAggregate.of(measured, pairing.countPairs(hosts.size()), pairing)));
                totals.values().forEach(report::draft);
            }
        }

        private void detectOutliers(FlowPlan flow) {
            PairMatrix matrix = matrices.get(test.name() + flow.name());
            if (matrix == null || matrix.getComparablePairs().isEmpty()) {
                return;
            }
            OutlierRetester retester = new OutlierRetester(matrix, options.cpuOversubscribed || startsTogether());
            retesters.put(matrix.name, retester);
            retester.retest(suspect -> {
                if (stopRequested.getAsBoolean()) {
                    return Optional.empty();
                }
                log.onRetest(matrix.describe(suspect));
                HostPair pair = new HostPair(suspect.from(), suspect.to());
                return rounds.run(List.of(flow.getSender() == Side.CLIENT ? pair : pair.reversed()), false).stream()
                        .map(PairRounds.Row::result)
                        .filter(result -> result.name().equals(matrix.name) && !stopRequested.getAsBoolean())
                        .map(PairValue::of)
                        .filter(PairValue::isMeasured)
                        .findFirst();
            });
        }

        private Result completeResult(Result result) {
            Map<Column, Object> columns = new EnumMap<>(Column.class);
            if (result.status() == Status.OK && retesters.containsKey(result.name())) {
                columns.putAll(retesters.get(result.name()).getColumns(PairValue.of(result)));
            }
            if (result.status() == Status.OK && totals.containsKey(result.name())) {
                columns.put(Column.FAIRNESS, totals.get(result.name()).number(Column.FAIRNESS));
            }
            // A bound may refer to a column that was added above.
            return flows.stream()
                    .filter(flow -> result.name().equals(test.name() + flow.name()))
                    .findFirst()
                    .map(flow -> result.with(columns).withVerdict(flow.report().requirements()))
                    .orElse(result);
        }
    }
}
