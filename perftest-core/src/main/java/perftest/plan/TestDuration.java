package perftest.plan;

import org.jspecify.annotations.Nullable;
import perftest.text.Units;

/**
 * A flow's warm-up and measurement limits, and its trial count.
 *
 * @param iterations the count per thread and trial, or {@link Units#UNLIMITED}
 * @param isAutomatic whether neither {@code -n} nor {@code --duration} was given, so that a slow path may extend the test
 * @param minWarmUpIterations the value of {@code -w}
 * @param minWarmUpNs the value of {@code --warmup-time}, or 0
 * @param maxRetries the value of {@code --retries}
 */
public record TestDuration(
        long iterations,
        long durationNs,
        boolean isAutomatic,
        @Nullable Long minWarmUpIterations,
        long minWarmUpNs,
        Repetition repetition,
        @Nullable Integer maxRetries) {
    /** The maximum number of full-length runs that {@code --bitrate max} makes. */
    public static final int MAX_SEARCH_RUNS = 10;

    /** False for {@code -w 0} without {@code --warmup-time}. */
    public boolean warmsUp() {
        return minWarmUpIterations == null || minWarmUpIterations > 0 || minWarmUpNs > 0;
    }

    public boolean repeatsUntilSteady() {
        return repetition instanceof Repetition.UntilSteady;
    }

    public long minTrialNs() {
        return repetition instanceof Repetition.UntilSteady steady ? steady.minTrialNs() : 0;
    }
}
