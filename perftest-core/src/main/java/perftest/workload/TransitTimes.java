package perftest.workload;

import java.util.function.ObjLongConsumer;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Probe;

/**
 * Computes jitter from the transit times of consecutive datagrams, as in RFC 3550. The clocks need not be synchronized,
 * and their low 32 bits suffice for differences of up to two seconds.
 */
public final class TransitTimes implements Probe {
    /** Delay growth compares the minima of a round's first and last windows, so one late datagram is not read as queueing. */
    private static final int MAX_WINDOW_SIZE = 32;

    /** Limits a window, and thus the growth that it hides, to this fraction (1/N) of the round. */
    private static final int WINDOWS_PER_ROUND = 200;

    // Transit times relative to that of the round's first datagram.
    private final long[] firstWindow = new long[MAX_WINDOW_SIZE];
    private final long[] lastWindow = new long[MAX_WINDOW_SIZE];
    private long relativeNs;

    private long arrivalCount;
    private int lastTransitNs;
    private long differenceSumNs;
    private long differenceCount;

    public void restart() {
        arrivalCount = 0;
        relativeNs = 0;
    }

    public void recordArrival(int departureNs, long nowNs) {
        int transitNs = (int) nowNs - departureNs;
        if (arrivalCount > 0) {
            int differenceNs = transitNs - lastTransitNs;
            differenceSumNs += Math.abs((long) differenceNs);
            differenceCount++;
            relativeNs += differenceNs;
        }
        if (arrivalCount < MAX_WINDOW_SIZE) {
            firstWindow[(int) arrivalCount] = relativeNs;
        }
        lastWindow[(int) (arrivalCount++ % MAX_WINDOW_SIZE)] = relativeNs;
        lastTransitNs = transitNs;
    }

    private long getGrowthNs() {
        long firstNs = 0;
        long finalNs = relativeNs;
        for (int i = 0; i < Math.min(MAX_WINDOW_SIZE, arrivalCount / WINDOWS_PER_ROUND); i++) {
            firstNs = Math.min(firstNs, firstWindow[i]);
            finalNs = Math.min(finalNs, lastWindow[(int) ((arrivalCount - 1 - i) % MAX_WINDOW_SIZE)]);
        }
        return Math.max(0, finalNs - firstNs);
    }

    @Override
    public void read(ObjLongConsumer<Metric> sink) {
        sink.accept(Metric.JITTER_NS, differenceSumNs);
        sink.accept(Metric.JITTER_SAMPLES, differenceCount);
        sink.accept(Metric.DELAY_GROWTH_NS, arrivalCount > 0 ? getGrowthNs() : Metrics.ABSENT);
    }
}
