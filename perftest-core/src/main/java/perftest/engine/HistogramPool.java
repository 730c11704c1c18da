package perftest.engine;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.Histogram;
import perftest.measure.Samples;
import perftest.workload.Meter;

/** Passes one worker's samples to another thread without blocking its loop. */
final class HistogramPool {
    /** With this many unread, the worker keeps its samples, so that it neither waits nor accumulates histograms. */
    private static final int MAX_UNREAD = 8;

    private final Meter meter;
    private final Queue<Histogram> free = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unreadCount = new AtomicInteger();

    HistogramPool(Meter meter) {
        this.meter = meter;
        free.add(meter.newHistogram());
    }

    boolean hasCapacity() {
        return unreadCount.get() < MAX_UNREAD;
    }

    Samples.Part takeSamples() {
        unreadCount.incrementAndGet();
        Histogram empty = free.poll();
        return meter.swapHistogram(empty == null ? meter.newHistogram() : empty);
    }

    /** Any thread may return a histogram that it has read. */
    void recycle(Histogram histogram) {
        histogram.reset();
        free.add(histogram);
        unreadCount.decrementAndGet();
    }
}
