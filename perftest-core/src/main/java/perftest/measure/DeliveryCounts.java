package perftest.measure;

/**
 * The message counts of the sender and the receiver.
 *
 * @param received negative if the test has no receiver
 * @param sentMixedBytes the payload bytes that a size mix gave the sent messages; 0 without a mix
 */
public record DeliveryCounts(
        long sent, long received, long reordered, long duplicated, long sentMixedBytes, long receivedMixedBytes) {
    public static final long UNCOUNTED = -1;

    /** The counts of a trial that was aborted before the two ends could compare their counts. */
    public static final DeliveryCounts UNKNOWN = new DeliveryCounts(UNCOUNTED, UNCOUNTED, 0, 0);

    public DeliveryCounts(long sent, long received, long reordered, long duplicated) {
        this(sent, received, reordered, duplicated, 0, 0);
    }

    public double getLossRatio() {
        return 1 - (double) received / sent;
    }

    public DeliveryCounts plus(DeliveryCounts other) {
        return equals(UNKNOWN) || other.equals(UNKNOWN)
                ? UNKNOWN
                : new DeliveryCounts(
                        sent + other.sent,
                        received < 0 ? UNCOUNTED : received + other.received,
                        reordered + other.reordered,
                        duplicated + other.duplicated,
                        sentMixedBytes + other.sentMixedBytes,
                        receivedMixedBytes + other.receivedMixedBytes);
    }

    public DeliveryCounts since(DeliveryCounts before) {
        return new DeliveryCounts(
                sent - before.sent,
                received < 0 ? UNCOUNTED : received - before.received,
                reordered - before.reordered,
                duplicated - before.duplicated,
                sentMixedBytes - before.sentMixedBytes,
                receivedMixedBytes - before.receivedMixedBytes);
    }
}
