package perftest.workload;

import org.agrona.collections.Hashing;

/**
 * The event times of a Poisson process of rate 1, conditioned on event {@code plannedCount} occurring at time {@code
 * plannedCount}. The earlier events are then sorted uniform variates, so a trial has exactly its mean rate. Each gap is a
 * function of the seed and its number, so no history is stored: a lookup costs one step per event from the previous lookup.
 */
final class PoissonProcess {
    /** The increment of SplitMix64, whose mixing function {@link Hashing#hash(long)} applies. */
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private final long plannedCount;
    private final long seed;

    private long currentEventNumber;

    /** Minus the logarithm of the fraction of the planned time that remains after the last planned event so far. */
    private double decay;

    /** The sum of the gaps after event {@code plannedCount}. */
    private double extraTime;

    PoissonProcess(long plannedCount, long seed) {
        this.plannedCount = plannedCount;
        this.seed = seed;
    }

    /** Returns the time of event {@code eventNumber}, counted from 1. */
    double getTime(long eventNumber) {
        while (currentEventNumber < eventNumber) {
            addGap(++currentEventNumber, 1);
        }
        while (currentEventNumber > eventNumber) {
            addGap(currentEventNumber--, -1);
        }
        return currentEventNumber < plannedCount ? -plannedCount * Math.expm1(-decay) : plannedCount + extraTime;
    }

    private void addGap(long eventNumber, int sign) {
        double exponential = -sign * Math.log(getUniform(eventNumber));
        if (eventNumber < plannedCount) {
            // The least of n uniform variates leaves the fraction U^(1/n) of their range.
            decay += exponential / (double) (plannedCount - eventNumber);
        } else if (eventNumber > plannedCount) {
            extraTime += exponential;
        }
    }

    /** Returns a variate in (0, 1]. */
    private double getUniform(long eventNumber) {
        return (double) (Integer.toUnsignedLong(Hashing.hash(seed + eventNumber * GOLDEN_GAMMA)) + 1) * 0x1p-32;
    }
}
