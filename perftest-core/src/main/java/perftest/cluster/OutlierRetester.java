package perftest.cluster;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import perftest.analysis.OutlierThresholds;
import perftest.analysis.PairMatrix;
import perftest.analysis.PairValue;
import perftest.analysis.PairVerdict;
import perftest.spec.Column;

/** Finds the suspect pairs of a matrix, and retests each in isolation before marking it as an outlier. */
final class OutlierRetester {
    /** A host with mostly suspect pairs is faulty once this many are confirmed and none is cleared. */
    private static final int MIN_CONFIRMED_PER_HOST = 3;

    /** Keeps the retests no longer than the test's own rounds. */
    private static final int RETESTS_PER_HOST = 2;

    private static final int MIN_RETESTS = 24;

    private final OutlierThresholds thresholds;
    private final Map<Integer, Map<Column, Object>> columnsByPair = new HashMap<>();
    private final Map<PairVerdict.Port, PortCounts> countsByPort = new HashMap<>();
    private final List<PairValue> suspects;
    private final Optional<PairValue> medianPair;
    private double isolatedBaseline = Double.NaN;
    private int remainingRetestCount;

    private static final class PortCounts {
        int pairCount;
        int suspectCount;
        int confirmedCount;
        boolean cleared;

        boolean isSuspect() {
            return suspectCount >= 2 && 2 * suspectCount > pairCount;
        }

        boolean isFaulty() {
            return isSuspect() && confirmedCount >= MIN_CONFIRMED_PER_HOST && !cleared;
        }
    }

    /**
     * @param matrix must have a measured pair
     * @param shared whether the pairs of a round shared a host, so that every pair is faster in isolation
     */
    OutlierRetester(PairMatrix matrix, boolean shared) {
        thresholds = new OutlierThresholds(matrix);
        remainingRetestCount = Math.max(MIN_RETESTS, RETESTS_PER_HOST * matrix.hosts.size());
        List<PairValue> comparable = matrix.getComparablePairs();
        for (PairValue pair : comparable) {
            for (PortCounts counts : getPortCounts(pair)) {
                counts.pairCount++;
                counts.suspectCount += thresholds.isOutlier(pair) ? 1 : 0;
            }
        }
        medianPair = comparable.stream()
                .filter(pair -> shared && pair.value() == thresholds.median)
                .findFirst();
        suspects = comparable.stream()
                .filter(this::isSuspect)
                .sorted(thresholds.worstFirst())
                .toList();
        suspects.forEach(pair -> columnsByPair.put(getIndex(pair), Map.of()));
    }

    /**
     * A stream that fills a queue overflows it occasionally, so its loss counts only if most of a host's pairs are
     * suspect.
     */
    private boolean isSuspect(PairValue pair) {
        return thresholds.isSlow(pair)
                || (thresholds.isLossy(pair)
                        && (!pair.fillsQueue() || getPortCounts(pair).stream().anyMatch(PortCounts::isSuspect)));
    }

    private boolean isSuspectInIsolation(PairValue pair) {
        return isSuspect(pair) || thresholds.isExtremeOutlier(pair, isolatedBaseline);
    }

    private List<PortCounts> getPortCounts(PairValue pair) {
        return PairVerdict.Port.of(pair).stream()
                .map(port -> countsByPort.computeIfAbsent(port, _ -> new PortCounts()))
                .toList();
    }

    private static int getIndex(PairValue pair) {
        return PairMatrix.getIndex(pair.from(), pair.to());
    }

    /** @param isolated retests a pair in isolation; returns empty on failure or interruption */
    void retest(Function<PairValue, Optional<PairValue>> isolated) {
        isolatedBaseline = medianPair
                .filter(pair -> !suspects.isEmpty())
                .flatMap(isolated)
                .map(PairValue::value)
                .orElse(thresholds.median);
        for (PairValue pair : suspects) {
            List<PortCounts> portCounts = getPortCounts(pair);
            if (portCounts.stream().anyMatch(PortCounts::isFaulty)) {
                columnsByPair.put(getIndex(pair), Map.of(Column.OUTLIER, "yes"));
            } else if (remainingRetestCount-- > 0) {
                Optional<PairValue> retested = isolated.apply(pair);
                // Noise can exceed the threshold narrowly twice, so run a third time.
                if (retested.filter(value ->
                                isSuspectInIsolation(value) && !thresholds.isExtremeOutlier(value, thresholds.median))
                        .isPresent()) {
                    retested = isolated.apply(pair);
                }
                retested.ifPresent(value -> recordRetest(value, portCounts));
            }
        }
    }

    private void recordRetest(PairValue isolated, List<PortCounts> portCounts) {
        boolean confirmed = isSuspectInIsolation(isolated);
        columnsByPair.put(
                getIndex(isolated),
                Map.of(Column.OUTLIER, confirmed ? "yes" : "no", Column.ALONE_FIGURE, isolated.value()));
        for (PortCounts counts : portCounts) {
            counts.confirmedCount += confirmed ? 1 : 0;
            counts.cleared |= !confirmed;
        }
    }

    /**
     * Returns the outlier columns of {@code pair}: none if it is not comparable, or is a suspect that was not retested.
     */
    Map<Column, Object> getColumns(PairValue pair) {
        return pair.isComparable()
                ? columnsByPair.getOrDefault(getIndex(pair), Map.of(Column.OUTLIER, "no"))
                : Map.of();
    }
}
