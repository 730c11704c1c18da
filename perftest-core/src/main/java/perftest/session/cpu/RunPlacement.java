package perftest.session.cpu;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import perftest.analysis.CpuPlacement;

/**
 * Chooses the core distance that is the reference for a run's tests: the median reading, until {@code TESTS_TO_FIX}
 * tests have been accepted. The first test alone could fix a placement that the host never returns to.
 */
final class RunPlacement {
    private static final int TESTS_TO_FIX = 3;
    private static final int MAX_READINGS = 255;

    private final Deque<Long> readings = new ArrayDeque<>();
    private long referenceNs;
    private long acceptedNs;
    private int acceptedCount;

    /** Returns the reference distance, in nanoseconds. */
    long addReading(long distanceNs) {
        if (acceptedCount < TESTS_TO_FIX) {
            readings.add(distanceNs);
            if (readings.size() > MAX_READINGS) {
                readings.remove();
            }
            referenceNs = readings.stream().sorted().toList().get(readings.size() / 2);
        }
        return referenceNs;
    }

    /** Counts a test in the reference placement. Returns a warning if earlier tests were accepted in another. */
    Optional<String> acceptTest() {
        Optional<String> warning = Optional.empty();
        if (acceptedCount > 0 && !CpuPlacement.areEqual(acceptedNs, referenceNs)) {
            warning = Optional.of("the earlier unmarked tests (" + acceptedCount + ") ran with the CPUs " + acceptedNs
                    + " ns apart, and are not comparable with later tests, at " + referenceNs
                    + " ns; run them again");
            acceptedCount = 0;
        }
        acceptedNs = referenceNs;
        acceptedCount++;
        return warning;
    }
}
