package perftest.engine;

import perftest.plan.FlowPlan;
import perftest.text.Units;

/** The properties of a flow's path, as measured by the warm-up rounds. */
final class PathProfile {
    /** A round that takes this much longer than on a fast link has waited for the path. */
    private static final long SLOW_NS = 2 * Units.MILLISECOND_NS;
    /** A fast link carries at least 4 Gbit/s. */
    private static final int FAST_NS_PER_BYTE = 2;
    /** The scheduler can cause fewer consecutive slow rounds, unless they total {@link #LONG_PATH_ROUNDS_NS}. */
    private static final int SLOW_ROUNDS = 3;

    private static final long LONG_PATH_ROUNDS_NS = 200 * Units.MILLISECOND_NS;
    private static final long SLOW_LINK_ROUNDS_NS = Units.SECOND_NS;

    private final FlowPlan flow;
    private int slowRoundCount;

    /** The minimum since the test began. */
    long roundTripNs;
    /** One thread's time per iteration in the last round. */
    double iterationNs;
    /** The total length of the latest slow rounds. */
    long slowNs;

    PathProfile(FlowPlan flow) {
        this.flow = flow;
    }

    /** Records a warm-up round of {@code plannedNs} that completed {@code iterations} over all threads. */
    void addRound(long plannedNs, long elapsedNs, long iterations) {
        long bytes = iterations * flow.sizes().getTypicalMessageBytes() * flow.messagesPerIteration();
        boolean waited = isLong() || elapsedNs - Math.max(plannedNs, bytes * FAST_NS_PER_BYTE) >= SLOW_NS;
        slowRoundCount = waited && flow.transport().isNetwork() ? slowRoundCount + 1 : 0;
        slowNs = slowRoundCount == 0 ? 0 : slowNs + Math.max(elapsedNs, roundTripNs);
        iterationNs = (double) elapsedNs * flow.threads() / Math.max(1, iterations);
    }

    boolean isLong() {
        return roundTripNs >= SLOW_NS;
    }

    boolean isSlow() {
        return slowRoundCount >= SLOW_ROUNDS || slowNs >= LONG_PATH_ROUNDS_NS;
    }

    /** Whether the last round was slow, and another is needed to tell the path from the scheduler. */
    boolean isUndetermined() {
        return slowRoundCount > 0 && !isSlow();
    }

    /** Whether rounds, which each drain the path, wait so long that more of them would not help the JIT. */
    boolean isTooSlowForWarmUp() {
        return slowNs >= (isLong() ? LONG_PATH_ROUNDS_NS : SLOW_LINK_ROUNDS_NS);
    }
}
