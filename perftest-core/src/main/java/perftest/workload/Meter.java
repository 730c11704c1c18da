package perftest.workload;

import java.util.function.LongConsumer;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import perftest.measure.Clock;
import perftest.measure.Samples;
import perftest.text.Units;

/** One thread's timer and latency samples. Not thread-safe: the measured loop writes its fields directly. */
public final class Meter {
    /** A message of a window can take 3 ns, so a group's mean is recorded in fractions of a nanosecond. */
    public static final int GROUP_UNITS_PER_NS = 1024;

    public static final long MIN_LOSS_TIMEOUT_NS = 100 * Units.MILLISECOND_NS;

    /** A longer sample may be a stall, and is reported to the listener even if it is not a new maximum. */
    private static final long LONG_SAMPLE_NS = 250_000;

    /** The timestamp of the last {@link #lap}. */
    public long nowNs;

    /** The sum of the round's latencies, for loops in which it differs from the elapsed time. */
    public double sampledNs;

    /** The number of samples in {@link #sampledNs}. */
    public long sampledCount;
    /** The reply timeout after which a datagram counts as lost. */
    public long lossTimeoutNs = MIN_LOSS_TIMEOUT_NS;

    /** Updated only for datagrams, by the end that counts them. */
    public final ArrivalGaps gaps = new ArrivalGaps();

    /** Updated only for a paced datagram stream, by its receiver. */
    public final TransitTimes transits = new TransitTimes();

    private final Clock clock;
    private final int unitsPerNs;
    private final boolean isStream;
    private Histogram histogram;
    private long maxSample;
    /** The lower of {@code maxSample} and {@link #LONG_SAMPLE_NS}, so that most samples need only one comparison. */
    private long longSampleThreshold;

    private LongConsumer longSampleListener = _ -> {};
    private long lastListenerCallNs;
    private int maxGroupSize;
    private @Nullable SampleLog log;

    /** @param unitsPerNs {@link #GROUP_UNITS_PER_NS} for groups; otherwise the divisor of a sample (2 in ping-pong) */
    public Meter(Clock clock, int unitsPerNs, boolean isStream) {
        this.clock = clock;
        this.unitsPerNs = unitsPerNs;
        this.isStream = isStream;
        histogram = newHistogram();
    }

    /**
     * {@code listener} receives {@link #nowNs} before a long sample or a new maximum is recorded, at most once per {@link
     * #LONG_SAMPLE_NS}. It may call {@link #swapHistogram}, so that a stall counts in the interval in which it ended.
     */
    public void setLongSampleListener(LongConsumer listener) {
        longSampleListener = listener;
        lastListenerCallNs = nowNs - LONG_SAMPLE_NS;
    }

    /** Also appends each later sample to {@code sampleLog}. */
    public void setLog(SampleLog sampleLog) {
        log = sampleLog;
    }

    /** Starts a round in the log, at the last {@link #lap}. */
    public void startLogRound() {
        if (log != null) {
            log.startRound(nowNs);
        }
    }

    public int getUnitsPerNs() {
        return unitsPerNs;
    }

    /** Returns a histogram with a range of one second, which resizes on a longer sample. */
    public Histogram newHistogram() {
        Histogram empty = new Histogram(Units.SECOND_NS * unitsPerNs, Samples.SIGNIFICANT_DIGITS);
        empty.setAutoResize(true);
        return empty;
    }

    /** Records the latency of a request that was due, or sent, at {@code startNs}. */
    public void recordSince(long startNs) {
        lap();
        long latencyNs = Math.max(0, nowNs - startNs);
        sampledNs += (double) latencyNs;
        sampledCount++;
        record(startNs, latencyNs);
    }

    /** Returns the current time without updating {@link #nowNs}. */
    public long readClock() {
        return clock.nanoTime();
    }

    /** Updates {@link #nowNs}, and returns the nanoseconds since its last update. */
    public long lap() {
        long previousNs = nowNs;
        nowNs = clock.nanoTime();
        return nowNs - previousNs;
    }

    /** Records the time of one iteration, which began at {@code startNs}. */
    public void record(long startNs, long nanos) {
        updateMax(nanos);
        addSample(startNs, nanos);
    }

    /** Records the mean of iterations that were timed together. A stream's maximum is a whole group, so a stall shows. */
    public void recordGroup(long nanos, int iterations) {
        long groupUnits = nanos * GROUP_UNITS_PER_NS;
        long mean = iterations == 1 ? groupUnits : groupUnits / iterations;
        updateMax(isStream ? groupUnits : mean);
        addSample(nowNs - nanos, mean);
        maxGroupSize = Math.max(maxGroupSize, iterations);
    }

    private void addSample(long startNs, long units) {
        histogram.recordValue(units);
        if (log != null) {
            log.append(startNs, units);
        }
    }

    /** Includes a stream's wait for its last messages in the maximum, since it can be the longest stall. */
    public void lapDrain() {
        updateMax(lap() * GROUP_UNITS_PER_NS);
    }

    private void updateMax(long sample) {
        if (sample > longSampleThreshold) {
            handleLongSample(sample);
        }
    }

    private void handleLongSample(long sample) {
        if (nowNs - lastListenerCallNs >= LONG_SAMPLE_NS) {
            lastListenerCallNs = nowNs;
            longSampleListener.accept(nowNs);
        }
        maxSample = Math.max(maxSample, sample);
        longSampleThreshold = Math.min(maxSample, LONG_SAMPLE_NS * unitsPerNs);
    }

    public boolean hasSamples() {
        return histogram.getTotalCount() > 0;
    }

    /** Returns the recorded samples, and continues recording in {@code empty}. */
    public Samples.Part swapHistogram(Histogram empty) {
        Samples.Part full = new Samples.Part(histogram, maxSample, maxGroupSize);
        histogram = empty;
        maxSample = 0;
        longSampleThreshold = 0;
        maxGroupSize = 0;
        return full;
    }

    /** Discards the recorded samples. */
    public void clear() {
        swapHistogram(histogram).histogram().reset();
    }
}
