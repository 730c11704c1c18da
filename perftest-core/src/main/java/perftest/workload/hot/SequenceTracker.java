package perftest.workload.hot;

import java.util.concurrent.atomic.AtomicLong;

/** Detects lost, duplicate, reordered and expired datagrams by their sequence numbers. */
final class SequenceTracker {
    /** A datagram reordered by more than this cannot be distinguished from a duplicate, and counts as lost. */
    private static final int WINDOW_SIZE = 1 << 16;

    /** One more than the highest number seen. */
    long nextNumber;

    long reordered;
    long duplicated;

    private final long[] seen = new long[WINDOW_SIZE / Long.SIZE];
    /** Lower sequence numbers have expired. */
    private long minValidNumber;
    /** The numbers that were skipped or have expired, and have not been admitted. */
    private final AtomicLong missingCount = new AtomicLong();

    private long maxReorderDistance;

    /** Records {@code number}, and returns whether the datagram counts as received. */
    boolean admit(long number) {
        if (number >= nextNumber) {
            if (number > nextNumber) {
                skipTo(number);
            }
            nextNumber = number + 1;
        } else if (number < 0 || nextNumber - number > WINDOW_SIZE) {
            return false;
        } else if (isSeen(number)) {
            duplicated++;
            return false;
        } else if (number >= minValidNumber) {
            reordered++;
            maxReorderDistance = Math.max(maxReorderDistance, nextNumber - number);
            addMissing(-1);
        }
        seen[getWordIndex(number)] |= 1L << number;
        return number >= minValidNumber;
    }

    private void skipTo(long number) {
        for (long skipped = Math.max(nextNumber, number - WINDOW_SIZE); skipped < number; skipped++) {
            seen[getWordIndex(skipped)] &= ~(1L << skipped);
        }
        markMissingBefore(number);
    }

    /** Discards later arrivals below {@code number}. */
    void expireBefore(long number) {
        markMissingBefore(number);
        minValidNumber = Math.max(minValidNumber, number);
    }

    private void markMissingBefore(long number) {
        addMissing(Math.max(0, number - Math.max(nextNumber, minValidNumber)));
    }

    private void addMissing(long count) {
        missingCount.lazySet(missingCount.getPlain() + count);
    }

    /**
     * Returns the missing datagrams, except those that may still arrive: within twice the longest reordering so far. Any
     * thread may call it, and then gets a count that concurrent arrivals can make too low.
     */
    long countLost() {
        long missingBefore = missingCount.get();
        long endNumber = nextNumber;
        long pendingCount = 0;
        for (long number = Math.max(minValidNumber, endNumber - Math.min(WINDOW_SIZE, 2 * maxReorderDistance));
                number < endNumber;
                number++) {
            pendingCount += isSeen(number) ? 0 : 1;
        }
        return Math.min(missingBefore, missingCount.get()) - pendingCount;
    }

    private boolean isSeen(long number) {
        return (seen[getWordIndex(number)] & (1L << number)) != 0;
    }

    private static int getWordIndex(long number) {
        return (int) (number & (WINDOW_SIZE - 1)) / Long.SIZE;
    }
}
