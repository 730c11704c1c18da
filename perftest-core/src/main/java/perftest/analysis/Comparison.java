package perftest.analysis;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.measure.Fact;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.spec.Side;
import perftest.text.Names;

/** The change of each test from some saved runs to a newer one. Tests are matched by name, pair of hosts and occurrence. */
public final class Comparison {
    /** Keys that vary between runs, or that affect only checking and output. */
    private static final Pattern IGNORED_KEYS = Pattern.compile(
            "require|percentile|core_distance_ns|.*_retransmits|.*_address|.*_port|.*_(snd|rcv)buf|.*_socket_error|.*_largest_unfragmented");

    private static final String DIFFERS = " differs: ";

    /** Keys that earlier releases did not save, and that are therefore compared only if both runs have them. */
    private static final Pattern OPTIONAL_KEYS =
            Pattern.compile("cpus|server-cpus|governor|clock_source|isolated_cpus|server_interface|.*_interface_.*");

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Set<String> remarks = new LinkedHashSet<>();
    private final @Nullable Column metric;

    /** A run to compare. */
    public interface Run {
        Path file();

        RunInfo run();

        Map<String, Result> byUniqueName();
    }

    /**
     * One test of any of the runs.
     *
     * @param current null if the test is not in the new run
     * @param reason the reason why {@code change} is null
     * @param isMissing whether {@code change} is null although the test should have been compared
     */
    public record Entry(
            String name, @Nullable Result current, @Nullable MetricChange change, String reason, boolean isMissing) {
        /** Whether the new run skipped the test and no baseline measured it. Such a test gets no verdict. */
        boolean isSkipped() {
            return current != null && current.status() == Status.SKIPPED && !isMissing;
        }
    }

    /** @param metric null to use each test's trial metric */
    public Comparison(List<? extends Run> baselines, Run newer, @Nullable Column metric) {
        this.metric = metric;
        Map<String, List<Result>> before = new LinkedHashMap<>();
        Map<String, Path> files = new HashMap<>();
        for (Run older : baselines) {
            remarks.addAll(listMachineDifferences(older.run(), newer.run()));
            older.byUniqueName().forEach((name, result) -> {
                before.computeIfAbsent(name, _ -> new ArrayList<>()).add(result);
                files.putIfAbsent(name, older.file());
            });
        }
        Map<String, Result> after = newer.byUniqueName();
        after.forEach((name, current) -> addEntry(name, before.getOrDefault(name, List.of()), current, newer.file()));
        before.forEach((name, baselineResults) -> {
            if (!after.containsKey(name)) {
                addUncomparedEntry(
                        name,
                        null,
                        "only in " + files.get(name),
                        baselineResults.stream().anyMatch(result -> result.status() == Status.OK));
            }
        });
    }

    /** Returns a line for each machine whose facts differ. */
    public static List<String> listMachineDifferences(RunInfo older, RunInfo newer) {
        List<String> lines = new ArrayList<>();
        describeDifferences(older.client(), newer.client()).ifPresent(text -> lines.add("client" + DIFFERS + text));
        describeDifferences(older.server(), newer.server()).ifPresent(text -> lines.add("server" + DIFFERS + text));
        Map<String, Map<String, String>> oldHosts = new HashMap<>();
        older.hosts().forEach(host -> oldHosts.put(host.getOrDefault("name", ""), host));
        for (Map<String, String> host : newer.hosts()) {
            String name = host.getOrDefault("name", "");
            describeDifferences(oldHosts.getOrDefault(name, host), host)
                    .ifPresent(text -> lines.add(name + DIFFERS + text));
        }
        return lines;
    }

    /** Returns a line for the options that differ, and one for the connection facts that differ. */
    public static List<String> listSettingDifferences(Result baseline, Result current) {
        return Stream.of(
                        describeDifferences(baseline.options(), current.options()),
                        describeDifferences(withoutChosenCpus(baseline.facts()), withoutChosenCpus(current.facts())))
                .flatMap(Optional::stream)
                .toList();
    }

    private void addEntry(String name, List<Result> baselineResults, Result current, Path file) {
        List<Result> measured =
                baselineResults.stream().filter(Result::isComplete).toList();
        if (baselineResults.isEmpty()) {
            addUncomparedEntry(
                    name, current, "only in " + file, current.status() == Status.FAILED || current.isPartial());
        } else if (measured.isEmpty() || !current.isComplete()) {
            Result first = measured.isEmpty() ? baselineResults.get(0) : measured.get(0);
            addUncomparedEntry(
                    name,
                    current,
                    describeStatus(first) + " before, " + describeStatus(current) + " now",
                    first.status() != Status.SKIPPED || current.status() != Status.SKIPPED);
        } else if (measured.stream().anyMatch(baseline -> !formatMix(baseline).equals(formatMix(current)))) {
            String before =
                    measured.stream().map(Comparison::formatMix).distinct().collect(Collectors.joining(" and "));
            addUncomparedEntry(name, current, "size_mix was " + before + ", and is now " + formatMix(current), true);
        } else {
            compareResults(name, measured, current);
        }
        if (current.has(Column.DISTURBED)) {
            remarks.add(name + ": the new run was disturbed by " + current.text(Column.DISTURBED));
        }
        current.describeMissedBounds().forEach(miss -> remarks.add(name + ": in the new run, " + miss));
    }

    private void compareResults(String name, List<Result> baselineResults, Result current) {
        for (Result baseline : baselineResults) {
            listSettingDifferences(baseline, current).forEach(text -> remarks.add(name + DIFFERS + text));
        }
        Result first = baselineResults.get(0);
        Column column = metric != null
                ? metric
                : first.has(Column.TRIAL_METRIC)
                        ? Column.parseNumeric(first.text(Column.TRIAL_METRIC))
                        : Column.MEAN_US;
        List<Result> comparable = baselineResults.stream()
                .filter(baseline -> baseline.has(column)
                        && baseline.text(Column.LATENCY_KIND).equals(current.text(Column.LATENCY_KIND)))
                .toList();
        if (metric != null
                && !current.has(column)
                && baselineResults.stream().noneMatch(baseline -> baseline.has(column))) {
            addUncomparedEntry(name, current, "no run measured " + column.key(), false);
        } else if (comparable.isEmpty() || !current.has(column)) {
            addUncomparedEntry(name, current, column.key() + " is absent from one run, or latency_kind differs", true);
        } else {
            entries.put(name, new Entry(name, current, MetricChange.of(comparable, current, column), "", false));
        }
        if (first.number(Column.LOST) > 0 || current.number(Column.LOST) > 0) {
            remarks.add(name + ": lost " + first.text(Column.LOST) + " of " + first.text(Column.SENT) + " before, "
                    + current.text(Column.LOST) + " of " + current.text(Column.SENT) + " now");
        }
    }

    /** Replaces automatically selected CPU lists, which vary between runs, with a constant. */
    private static Map<String, String> withoutChosenCpus(Map<String, String> facts) {
        Map<String, String> normalized = new HashMap<>(facts);
        for (Side side : Side.values()) {
            if (normalized.remove(Fact.PINNED_BY.getKey(side)) != null) {
                normalized.put(Fact.PINNED.getKey(side), "automatically");
            }
        }
        return normalized;
    }

    private static Optional<String> describeDifferences(Map<String, String> before, Map<String, String> after) {
        Set<String> keys = new TreeSet<>(before.keySet());
        keys.addAll(after.keySet());
        return keys.stream()
                .filter(key -> !Objects.equals(before.get(key), after.get(key))
                        && !IGNORED_KEYS.matcher(key).matches())
                .filter(key -> (before.containsKey(key) && after.containsKey(key))
                        || !OPTIONAL_KEYS.matcher(key).matches())
                .map(key -> key + " " + before.getOrDefault(key, "unset") + " -> " + after.getOrDefault(key, "unset"))
                .reduce((one, other) -> one + "; " + other);
    }

    private void addUncomparedEntry(String name, @Nullable Result current, String reason, boolean isMissing) {
        remarks.add(name + ": " + reason);
        entries.put(name, new Entry(name, current, null, reason, isMissing));
    }

    private static String formatMix(Result result) {
        return result.has(Column.SIZE_MIX) ? result.text(Column.SIZE_MIX) : "unset";
    }

    private static String describeStatus(Result result) {
        return (result.isPartial() ? "partial" : Names.of(result.status()))
                + (result.has(Column.REASON) ? " (" + result.text(Column.REASON) + ")" : "");
    }

    public Collection<Entry> getEntries() {
        return entries.values();
    }

    /** Returns the differences other than the compared values. */
    public Set<String> getRemarks() {
        return remarks;
    }
}
