package perftest.analysis;

import java.util.function.BooleanSupplier;

/**
 * The cache-line transfer latency between the two ends' CPUs, which a hypervisor can change at any time.
 *
 * @param referenceNs the run's reference latency
 * @param isRestored probes, once the test is closed, whether another attempt would have the run's placement
 */
public record CpuPlacement(long referenceNs, long beforeNs, long afterNs, BooleanSupplier isRestored) {
    /** Readings of one placement are within this factor of their median. Another cache domain or socket exceeds it. */
    private static final double MAX_RATIO = 2;

    public boolean hasMoved() {
        return !areEqual(referenceNs, beforeNs) || !areEqual(referenceNs, afterNs);
    }

    public static boolean areEqual(long referenceNs, long distanceNs) {
        return Math.max(referenceNs, distanceNs) <= MAX_RATIO * Math.min(referenceNs, distanceNs);
    }
}
