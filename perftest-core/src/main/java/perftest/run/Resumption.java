package perftest.run;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.plan.FlowPlan;
import perftest.plan.PlannedTest;
import perftest.report.KeptResults;
import perftest.report.PlanSignature;
import perftest.report.file.Checkpoint;
import perftest.report.file.JsonFile;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.spec.Options;

/** {@code --resume}: decides which tests of a saved run are kept. It keeps none until {@link #loadCheckpoint} is called. */
final class Resumption implements AutoCloseable {
    /** The keys of a machine's description that must not change. A change of another is a warning. */
    private static final List<String> IDENTITY_KEYS = List.of("version", "host");

    private final RunPlan plan;
    private final Consumer<String> notices;
    private final NavigableMap<Long, Checkpoint.SavedTest> keptTests = new TreeMap<>();
    private final Map<String, Long> testIndexByName = new HashMap<>();
    private @Nullable Checkpoint checkpoint;
    private String fileName = "";
    private long pendingCount;

    Resumption(RunPlan plan, Consumer<String> notices) {
        this.plan = plan;
        this.notices = notices;
        pendingCount = plan.getSelectedCount();
    }

    /**
     * Keeps the complete tests of {@code file}, and all its rows of tests that are not selected.
     *
     * @throws InputException if the file is not a run of this plan
     */
    void loadCheckpoint(Path file, PlanSignature signature, RunTarget target) {
        fileName = file.toString();
        Checkpoint saved = Checkpoint.read(file).orElse(null);
        checkpoint = saved;
        if (saved == null) {
            return;
        }
        Optional<String> difference = saved.getPlan().findDifference(signature);
        if (difference.isPresent()) {
            throw createRefusal("another plan", difference.get());
        }
        plan.streamTests()
                .forEachOrdered(test -> saved.findTest(test.index())
                        .filter(rows ->
                                !plan.isSelected(test.test()) || rows.isComplete(target.getResultCount(test.test())))
                        .ifPresent(rows -> keepTest(test.index(), test.test(), rows)));
    }

    private void keepTest(long index, PlannedTest test, Checkpoint.SavedTest rows) {
        keptTests.put(index, rows);
        pendingCount -= plan.isSelected(test) ? 1 : 0;
        Stream.concat(Stream.of(test.name()), rows.streamNames())
                .forEach(name -> testIndexByName.putIfAbsent(name, index));
        String requirements = test.plan().getResolvedOptions().getOrDefault(Options.REQUIRE.name(), "");
        if (!requirements.equals(rows.getRequirements())) {
            rows.replaceResults(result -> replaceVerdict(result, test, requirements));
        }
    }

    /** Applies the current bounds of {@code test}, which are {@code requirements} as text. */
    private static Result replaceVerdict(Result result, PlannedTest test, String requirements) {
        Map<Column, Object> columns = new EnumMap<>(result.columns());
        columns.keySet().removeAll(List.of(Column.VERDICT, Column.MISSED));
        Map<String, String> options = new LinkedHashMap<>(result.options());
        options.compute(Options.REQUIRE.name(), (_, _) -> requirements.isEmpty() ? null : requirements);
        FlowPlan flow = test.plan().flows().stream()
                .filter(candidate -> result.name().equals(test.name() + candidate.name()))
                .findFirst()
                .orElse(test.plan().getPrimaryFlow());
        return new Result(
                        result.levels(),
                        columns,
                        options,
                        result.facts(),
                        result.trials(),
                        result.intervals(),
                        result.events(),
                        result.histogram())
                .withVerdict(flow.report().requirements());
    }

    /** Returns the number of selected tests that are not kept. */
    long getPendingCount() {
        return pendingCount;
    }

    boolean isKept(long testIndex) {
        return keptTests.containsKey(testIndex);
    }

    /** Returns the first index of a kept test that is at least {@code testIndex}, or {@link Long#MAX_VALUE}. */
    long findNextKeptIndex(long testIndex) {
        return Optional.ofNullable(keptTests.ceilingKey(testIndex)).orElse(Long.MAX_VALUE);
    }

    Stream<Result> streamResults(long testIndex) {
        return Stream.ofNullable(keptTests.get(testIndex))
                .flatMap(Checkpoint.SavedTest::streamLines)
                .map(JsonFile::parse);
    }

    Optional<KeptResults> getKeptResults() {
        return keptTests.isEmpty()
                ? Optional.empty()
                : Optional.of(new KeptResults(
                        testIndexByName,
                        keptTests.lastKey(),
                        () -> keptTests.values().stream()
                                .flatMap(Checkpoint.SavedTest::streamLines)
                                .iterator(),
                        notices));
    }

    /**
     * Returns the description that the reports get: the saved run's, if any of its results are kept.
     *
     * @throws InputException if the remaining tests would run on another host, or with another version
     */
    RunInfo mergeRunInfo(RunInfo current) {
        if (checkpoint == null || keptTests.isEmpty()) {
            return current;
        }
        RunInfo saved = checkpoint.getRun();
        if (pendingCount > 0) {
            compareMachines("the client", saved.client(), current.client());
            compareMachines("the server", saved.server(), current.server());
            for (int rank = 0;
                    rank < Math.min(saved.hosts().size(), current.hosts().size());
                    rank++) {
                compareMachines(
                        "rank " + rank, saved.hosts().get(rank), current.hosts().get(rank));
            }
        }
        notices.accept("resuming " + fileName + ": kept " + keptTests.size() + " of "
                + plan.getTests().size() + " tests, " + pendingCount + " to run");
        return new RunInfo(
                saved.command(),
                saved.started(),
                current.levels(),
                saved.client(),
                saved.server().isEmpty() ? current.server() : saved.server(),
                mergeHosts(saved.hosts(), current.hosts()));
    }

    /** A host that did not start in the saved run gets its current description. */
    private static List<Map<String, String>> mergeHosts(
            List<Map<String, String>> saved, List<Map<String, String>> current) {
        return IntStream.range(0, saved.size())
                .mapToObj(rank -> saved.get(rank).containsKey("version") || rank >= current.size()
                        ? saved.get(rank)
                        : current.get(rank))
                .toList();
    }

    private void compareMachines(String machine, Map<String, String> saved, Map<String, String> current) {
        List<String> changedKeys = saved.keySet().stream()
                .filter(key -> current.containsKey(key) && !current.get(key).equals(saved.get(key)))
                .toList();
        Function<String, String> describeChange =
                key -> PlanSignature.describeDifference(machine + "'s " + key, saved.get(key), current.get(key));
        for (String key : IDENTITY_KEYS) {
            if (changedKeys.contains(key)) {
                throw createRefusal("another " + key, describeChange.apply(key));
            }
        }
        changedKeys.forEach(key -> notices.accept(
                describeChange.apply(key) + ", so the kept rows may not be comparable with the new ones"));
    }

    private InputException createRefusal(String origin, String difference) {
        return new InputException("--resume: " + fileName + " is from " + origin + ": " + difference);
    }

    @Override
    public void close() {
        CloseHelper.close(checkpoint);
    }
}
