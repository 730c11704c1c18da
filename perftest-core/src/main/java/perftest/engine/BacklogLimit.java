package perftest.engine;

import perftest.text.Units;
import perftest.transport.MessageHeader;

/**
 * Limits a stream's messages in flight to a multiple of the most that the receiver has received in one period.
 * That exceeds what congestion control has in flight, even as it doubles in slow start, so the path stays full. It also
 * bounds the backlog in time, so a test ends soon after its last send, however slow the path or large the buffers.
 */
final class BacklogLimit {
    private static final int GAIN = 3;

    /** Over twice TCP's first window. */
    private static final long MIN_BYTES = 32 * Units.KIB;

    /** With 1, the path would be idle for a round trip after each message. Only the first is sent alone. */
    private static final int MIN_MESSAGES = 2;

    private static final long MIN_PERIOD_NS = 5 * Units.MILLISECOND_NS;
    private static final long MAX_PERIOD_NS = 125 * Units.MILLISECOND_NS;
    private static final int PERIODS_PER_DURATION = 8;

    private final long initialMessages;
    private long periodNs = MAX_PERIOD_NS;
    private int periodCount;
    private long periodStartNs;
    private long periodStartCount;
    private double peakPerPeriod;

    BacklogLimit(long messageBytes) {
        initialMessages = Math.max(1, MIN_BYTES / (messageBytes + MessageHeader.BYTES));
    }

    /** Starts a round, with the receiver at {@code count} at its time {@code nowNs}. */
    void restart(long count, long nowNs, long durationNs, long roundTripNs) {
        long responsiveNs = Math.max(MIN_PERIOD_NS, Math.min(MAX_PERIOD_NS, durationNs / PERIODS_PER_DURATION));
        long nextPeriodNs = Math.max(responsiveNs, 2 * roundTripNs);
        // A short period's peak may be a burst, so it is never scaled up.
        peakPerPeriod *= Math.min(1, (double) nextPeriodNs / periodNs);
        periodNs = nextPeriodNs;
        periodCount = 0;
        periodStartNs = nowNs;
        periodStartCount = count;
    }

    /** Records that the receiver had {@code count} messages at its time {@code nowNs}. */
    void confirm(long count, long nowNs) {
        long elapsedNs = nowNs - periodStartNs;
        double perPeriod = (double) (count - periodStartCount) * periodNs / Math.max(periodNs, elapsedNs);
        if (elapsedNs < periodNs) {
            peakPerPeriod = Math.max(peakPerPeriod, perPeriod);
            return;
        }
        // Discard the first period: a shaper's initial burst does not show its rate.
        peakPerPeriod = ++periodCount == 2 ? perPeriod : Math.max(peakPerPeriod, perPeriod);
        periodStartNs = nowNs;
        periodStartCount = count;
    }

    long getMaxMessages() {
        return getMessagesAt(peakPerPeriod);
    }

    /** Returns the limit for a receiver that receives {@code perPeriod} messages in one period. */
    long getMessagesAt(double perPeriod) {
        return Math.max(
                perPeriod == 0 ? initialMessages : Math.max(MIN_MESSAGES, initialMessages),
                (long) (GAIN * perPeriod) + 1);
    }
}
