package perftest.report.html;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import perftest.analysis.Comparison;
import perftest.analysis.CpuPlacement;
import perftest.analysis.MetricChange;
import perftest.report.file.SavedRun;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.spec.Column;

/** The changes of each later run from the first one, with their caveats. */
final class RunChanges {
    private final List<SavedRun> runs;
    private final Map<String, Result> baselines;
    private final IdentityHashMap<Result, Comparison.Entry> entries = new IdentityHashMap<>();

    RunChanges(List<SavedRun> runs) {
        this.runs = runs;
        baselines = runs.size() > 1 ? runs.getFirst().byUniqueName() : Map.of();
        runs.stream()
                .skip(1)
                .flatMap(later -> new Comparison(runs.subList(0, 1), later, null).getEntries().stream())
                .filter(entry -> entry.current() != null)
                .forEach(entry -> entries.put(entry.current(), entry));
    }

    List<String> listMachineDifferences(RunInfo run) {
        return runs.isEmpty()
                ? List.of()
                : Comparison.listMachineDifferences(runs.getFirst().run(), run);
    }

    /** Returns the members to add to the JSON of {@code result}; none if it belongs to the first run. */
    Map<String, Object> encodeChange(Result result) {
        Comparison.Entry entry = entries.get(result);
        if (entry == null) {
            return Map.of();
        }
        MetricChange change = entry.change();
        if (change == null) {
            return Map.of("uncompared_reason", entry.reason());
        }
        Result baseline = requireNonNull(baselines.get(entry.name()));
        return Map.of(
                "change",
                Map.of(
                        "metric", change.metric().key(),
                        "before", change.before(),
                        // A change from 0 is infinite, which JSON cannot represent.
                        "percent", Math.min(change.getPercent(), Double.MAX_VALUE),
                        "text", (change.formatPercent() + " " + change.formatInterval()).strip(),
                        "word", change.classify(),
                        "caveats", listCaveats(baseline, result, change),
                        "differences", Comparison.listSettingDifferences(baseline, result)));
    }

    private static List<String> listCaveats(Result baseline, Result current, MetricChange change) {
        List<String> caveats = new ArrayList<>();
        if (change.formatInterval().isEmpty()) {
            caveats.add("no confidence interval");
        }
        long[] distancesNs = {
            (long) baseline.number(Column.CORE_DISTANCE_NS), (long) current.number(Column.CORE_DISTANCE_NS)
        };
        if (distancesNs[0] > 0 && distancesNs[1] > 0 && !CpuPlacement.areEqual(distancesNs[0], distancesNs[1])) {
            caveats.add(
                    "the CPUs moved: the core distance went from " + distancesNs[0] + " to " + distancesNs[1] + " ns");
        }
        addResultCaveats(caveats, "the first run", baseline);
        addResultCaveats(caveats, "this run", current);
        return caveats;
    }

    private static void addResultCaveats(List<String> caveats, String subject, Result result) {
        if (result.has(Column.DISTURBED)) {
            caveats.add(subject + " was disturbed (" + result.text(Column.DISTURBED) + ")");
        } else if (result.has(Column.NOTES)) {
            caveats.add(subject + " has a warning");
        }
        if (result.number(Column.LOST) > 0) {
            caveats.add(
                    subject + " lost " + result.text(Column.LOST) + " of " + result.text(Column.SENT) + " messages");
        }
    }
}
