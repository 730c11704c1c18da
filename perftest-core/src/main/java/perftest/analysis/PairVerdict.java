package perftest.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import perftest.measure.TrialSpread;
import perftest.text.Decimals;

/** Describes an evaluated matrix: the hosts at fault, the pairs that no host explains, and what was not measured. */
public final class PairVerdict {
    private static final int MAX_LISTED = 8;

    private final PairMatrix matrix;
    private final OutlierThresholds thresholds;
    private final List<String> findings = new ArrayList<>();
    private final Map<Port, Set<PairValue>> outliers = new LinkedHashMap<>();
    private final Set<Port> portsInEveryPair = new HashSet<>();
    private final Map<Port, Integer> pairCounts = new HashMap<>();

    /** One direction of a host. */
    public record Port(int host, boolean sends) {
        public static List<Port> of(PairValue pair) {
            return List.of(new Port(pair.from(), true), new Port(pair.to(), false));
        }
    }

    private PairVerdict(PairMatrix matrix) {
        this.matrix = matrix;
        thresholds = new OutlierThresholds(matrix);
        for (PairValue pair : matrix.getComparablePairs()) {
            for (Port port : Port.of(pair)) {
                pairCounts.merge(port, 1, Integer::sum);
                if (pair.mark() == PairValue.Mark.OUTLIER) {
                    outliers.computeIfAbsent(port, _ -> new LinkedHashSet<>()).add(pair);
                }
            }
        }
    }

    public static List<String> of(PairMatrix matrix) {
        List<String> lines =
                matrix.getComparablePairs().isEmpty() ? new ArrayList<>() : new PairVerdict(matrix).evaluatePairs();
        lines.addAll(describeUnmeasured(matrix, PairValue.Mark.FAILED, " failed: "));
        lines.addAll(describeUnmeasured(matrix, PairValue.Mark.SKIPPED, " skipped: "));
        matrix.summarizeBounds().ifPresent(lines::add);
        return lines;
    }

    private List<String> evaluatePairs() {
        Map<Port, Integer> peers = Map.copyOf(pairCounts);
        int pairs = matrix.getComparablePairs().size();
        peers.keySet().stream()
                .filter(port -> peers.getOrDefault(port, 0) == pairs)
                .forEach(portsInEveryPair::add);
        for (Port port = findWorstPort(); port != null; port = findWorstPort()) {
            reportFaultyPort(port, peers.getOrDefault(port, 0));
        }
        List<PairValue> unattributed = outliers.values().stream()
                .flatMap(Set::stream)
                .distinct()
                .sorted(thresholds.worstFirst())
                .toList();
        String only = unattributed.size() == 1 && findings.isEmpty() ? "only " : "";
        unattributed.forEach(pair -> findings.add(only + matrix.describe(pair) + describeFault(pair)));
        List<String> lines = truncateLines(findings, "hosts and pairs are outliers");
        long clearedCount = countPairs(PairValue.Mark.CLEARED);
        long unevaluatedCount = countPairs(PairValue.Mark.UNJUDGED);
        if (lines.isEmpty() && unevaluatedCount == 0) {
            lines.add(
                    matrix.getComparablePairs().size() < 2
                            ? "outlier detection requires at least two pairs"
                            : "no outliers"
                                    + (countPairs(PairValue.Mark.FAILED) + countPairs(PairValue.Mark.SKIPPED) > 0
                                            ? " among the pairs that ran"
                                            : ""));
        }
        if (clearedCount > 0) {
            lines.add(formatPairCount(clearedCount)
                    + " measured worse than the others, but not when retested in isolation: noise, or a shared link");
        }
        if (unevaluatedCount > 0) {
            lines.add((lines.isEmpty() ? "no verdict: " : "") + formatPairCount(unevaluatedCount) + " ran but "
                    + (unevaluatedCount == 1 ? "was" : "were") + " not evaluated");
        }
        return lines;
    }

    /** Returns the port with the largest fraction of outliers, or null unless that exceeds one half. */
    private @Nullable Port findWorstPort() {
        ToDoubleFunction<Map.Entry<Port, Set<PairValue>>> outlierFraction =
                entry -> (double) entry.getValue().size() / pairCounts.getOrDefault(entry.getKey(), 0);
        return outliers.entrySet().stream()
                // The target of an incast is in every pair, so its faults cannot be distinguished from its senders'.
                .filter(entry -> !portsInEveryPair.contains(entry.getKey()))
                .filter(entry -> entry.getValue().size() >= 2 && outlierFraction.applyAsDouble(entry) > 0.5)
                .max(Comparator.comparingDouble(outlierFraction)
                        .thenComparingInt(entry -> entry.getValue().size()))
                .map(Map.Entry::getKey)
                .orElse(null);
    }

    /** Reports {@code port} as faulty, and excludes its outliers from the evaluation of the other hosts. */
    private void reportFaultyPort(Port port, int peers) {
        List<PairValue> portOutliers = List.copyOf(requireNonNull(outliers.get(port)));
        int affectedCount = portOutliers.size() + peers - pairCounts.getOrDefault(port, 0);
        for (PairValue pair : portOutliers) {
            for (Port each : Port.of(pair)) {
                requireNonNull(outliers.get(each)).remove(pair);
                pairCounts.merge(each, -1, Integer::sum);
            }
        }
        double medianValue = TrialSpread.of(
                        portOutliers.stream().mapToDouble(PairValue::value).toArray())
                .median();
        double loss = TrialSpread.of(portOutliers.stream()
                        .mapToDouble(PairValue::lossPercent)
                        .toArray())
                .median();
        List<String> faults = new ArrayList<>();
        if (portOutliers.stream().filter(thresholds::isSlow).count() * 2 >= portOutliers.size()) {
            faults.add(
                    !matrix.getMetric().higherIsBetter()
                            ? "has " + formatRelativeToMedian(medianValue)
                            : (port.sends ? "sends at " : "receives at ") + formatRelativeToMedian(medianValue));
        }
        if (portOutliers.stream().filter(thresholds::isLossy).count() * 2 >= portOutliers.size()) {
            faults.add(
                    port.sends
                            ? (matrix.isLossRetransmission()
                                    ? "retransmits " + formatPercent(loss) + " of its data"
                                    : "loses " + formatPercent(loss) + " of its outgoing traffic")
                            : "loses " + formatPercent(loss) + " of its incoming traffic");
        }
        findings.add(
                matrix.getHostName(port.host) + " " + String.join(" and ", faults) + (port.sends ? ", to " : ", from ")
                        + (affectedCount == peers ? "every host" : affectedCount + " of " + peers + " hosts"));
    }

    private String describeFault(PairValue pair) {
        String lossText = " loses " + formatPercent(pair.lossPercent());
        return !thresholds.isSlow(pair)
                ? lossText
                : " is slow, at " + formatRelativeToMedian(pair.value())
                        + (thresholds.isLossy(pair) ? ", and" + lossText : "");
    }

    private String formatRelativeToMedian(double value) {
        return matrix.getMetric().higherIsBetter()
                ? formatPercent(100 * value / thresholds.median) + " of the median"
                : Decimals.formatSignificant(value / thresholds.median, 2) + " times the median latency";
    }

    private long countPairs(PairValue.Mark mark) {
        return matrix.pairs.stream().filter(pair -> pair.mark() == mark).count();
    }

    private static List<String> describeUnmeasured(PairMatrix matrix, PairValue.Mark mark, String verb) {
        List<String> lines = new ArrayList<>();
        matrix.pairs.stream()
                .filter(pair -> pair.mark() == mark)
                .collect(Collectors.groupingBy(PairValue::reason, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .forEach(group ->
                        lines.add(describe(matrix, group) + verb + group.get(0).reason()));
        return truncateLines(lines, "causes are in the result files");
    }

    private static String describe(PairMatrix matrix, List<PairValue> group) {
        PairValue first = group.get(0);
        if (group.size() == 1) {
            return matrix.describe(first);
        } else if (group.stream().allMatch(pair -> pair.to() == first.to())) {
            return formatPairCount(group.size()) + " to " + matrix.getHostName(first.to());
        }
        return formatPairCount(group.size())
                + (group.stream().allMatch(pair -> pair.from() == first.from())
                        ? " from " + matrix.getHostName(first.from())
                        : "");
    }

    private static List<String> truncateLines(List<String> lines, String overflowSuffix) {
        List<String> truncated = new ArrayList<>(lines.subList(0, Math.min(MAX_LISTED, lines.size())));
        if (lines.size() > MAX_LISTED) {
            truncated.add(lines.size() - MAX_LISTED + " more " + overflowSuffix);
        }
        return truncated;
    }

    private static String formatPairCount(long count) {
        return count + (count == 1 ? " pair" : " pairs");
    }

    private static String formatPercent(double value) {
        return Decimals.formatSignificant(value, 2) + "%";
    }
}
