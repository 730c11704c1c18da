package perftest.workload.hot;

import perftest.spec.SizeMix;

/** The payload size of each message of a size mix. Both ends compute it from the message's number. */
final class SizeSequence {
    private final long[] sizes;
    private final byte[] order;

    /** The number of the message at which the sequence was last restarted. */
    private long origin;

    /** Applies to the replies that were outstanding at that time. */
    private long previousOrigin;

    /** @param minLength the cycle is the fewest whole blocks that have this many messages */
    SizeSequence(SizeMix mix, int minLength, long seed) {
        sizes = mix.entries().stream().mapToLong(SizeMix.Entry::size).toArray();
        order = mix.drawOrder(Math.ceilDiv(minLength, mix.getBlockLength()), seed);
    }

    long getSize(long number) {
        return sizes[order[Math.floorMod(number - (number >= origin ? origin : previousOrigin), order.length)]];
    }

    /** Makes message {@code number} the first of the cycle. A repeated or late call has no effect. */
    void restart(long number) {
        if (number > origin) {
            previousOrigin = origin;
            origin = number;
        }
    }
}
