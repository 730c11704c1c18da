package perftest.engine;

import java.util.concurrent.ThreadLocalRandom;
import perftest.measure.TimingMode;
import perftest.plan.Arrivals;
import perftest.plan.FlowPlan;
import perftest.text.Units;
import perftest.workload.DueTimes;

/**
 * A sequence of iterations, from a common start to the last confirmation. Warm-up and trials both consist of rounds.
 *
 * @param iterations per thread
 * @param minDurationNs overrides {@code iterations} and {@code durationNs} until it has elapsed
 * @param periodNs the mean time between one thread's requests, or 0 when the test is not paced
 * @param intervalNs between progress reports
 */
record Round(long iterations, long durationNs, long minDurationNs, double periodNs, long intervalNs, Purpose purpose) {
    private static final long MIN_TRIAL_BURST_NS = Units.MILLISECOND_NS;

    /** A sample that spans two bursts is slower, so bursts are long enough to keep those out of the 99th percentile. */
    private static final long MAX_TRIAL_BURST_NS = 8 * Units.MILLISECOND_NS;

    private static final int MIN_BURSTS_PER_REPORT = 64;

    private static final long MAX_WINDOW_NS = 50 * Units.MILLISECOND_NS;
    /** The JIT counts calls, so warm-up makes many short ones. */
    private static final long WARM_UP_BURST_NS = 20_000;

    private static final long JIT_WARM_UP_WINDOW_NS = 200_000;
    /** A slow schedule would never get its code compiled. */
    private static final double MAX_WARM_UP_PERIOD_NS = 50_000;

    /** The factor by which a schedule that has fallen behind may exceed its duration. */
    private static final double REQUEST_OVERRUN = 2;

    private static final double STREAM_OVERRUN = 1.05;

    enum Purpose {
        /** Warm-up that splits slow windows, to reach the JIT's call thresholds sooner. */
        JIT_WARM_UP,
        /** Warm-up with the windows of a trial. */
        FULL_WARM_UP,
        /** A trial that is timed to completion. */
        TRIAL,
        /** Traffic that continues until its controller stops it, for a measurement window or a ramp-up. */
        WINDOW
    }

    static Round createWindow(FlowPlan flow, long durationNs, long intervalNs) {
        double periodNs = flow.isPaced() ? computePeriodNs(flow, flow.schedule().rate()) : 0;
        return new Round(Units.UNLIMITED, durationNs, 0, periodNs, intervalNs, Purpose.WINDOW);
    }

    boolean isWindow() {
        return purpose == Purpose.WINDOW;
    }

    boolean isTrial() {
        return purpose == Purpose.TRIAL || isWindow();
    }

    TimingMode getTiming() {
        return isWindow() ? TimingMode.WINDOW : TimingMode.COMPLETION;
    }

    boolean isComplete(long sentCount, long elapsedNs) {
        return !isWindow() && (sentCount >= iterations || elapsedNs >= durationNs) && elapsedNs >= minDurationNs;
    }

    static Round createTrial(FlowPlan flow, long durationNs, long intervalNs) {
        return createTrial(flow, flow.schedule().rate(), durationNs, intervalNs);
    }

    static Round createTrial(FlowPlan flow, double rate, long durationNs, long intervalNs) {
        if (!flow.isPaced()) {
            return new Round(
                    flow.duration().iterations(),
                    durationNs,
                    flow.duration().minTrialNs(),
                    0,
                    intervalNs,
                    Purpose.TRIAL);
        }
        return createPaced(
                flow,
                flow.duration().iterations(),
                durationNs,
                flow.duration().minTrialNs(),
                computePeriodNs(flow, rate),
                intervalNs,
                Purpose.TRIAL);
    }

    static Round createWarmUp(FlowPlan flow, Purpose purpose, long iterations, long durationNs) {
        if (!flow.isPaced()) {
            return new Round(iterations, durationNs, 0, 0, Units.UNLIMITED, purpose);
        }
        // A stream never exceeds the requested rate.
        double periodNs = computePeriodNs(flow, flow.schedule().rate());
        return createPaced(
                flow,
                iterations,
                durationNs,
                0,
                flow.isPacedStream() ? periodNs : Math.min(periodNs, MAX_WARM_UP_PERIOD_NS),
                Units.UNLIMITED,
                purpose);
    }

    /** Every request that is due is sent, however late, until the overrun limit. */
    private static Round createPaced(
            FlowPlan flow,
            long iterations,
            long durationNs,
            long minDurationNs,
            double periodNs,
            long intervalNs,
            Purpose purpose) {
        int messagesPerBurst = flow.schedule().arrivals().messagesPerBurst();
        double fittingCount = durationNs / periodNs + 1e-6;
        // A duration ends after a whole burst, unless it is a warm-up round that is shorter than one.
        fittingCount -= fittingCount < messagesPerBurst ? 0 : fittingCount % messagesPerBurst;
        long dueCount = (long)
                Math.max(1, Math.max(Math.min((double) iterations, fittingCount), Math.ceil(minDurationNs / periodNs)));
        long limitNs = durationNs == Units.UNLIMITED
                ? durationNs
                : (long) ((flow.isPacedStream() ? STREAM_OVERRUN : REQUEST_OVERRUN)
                        * Math.max((double) durationNs, dueCount * periodNs));
        return new Round(dueCount, limitNs, 0, periodNs, intervalNs, purpose);
    }

    static double computePeriodNs(FlowPlan flow, double rate) {
        return 1e9 * flow.threads() / rate;
    }

    /** Returns the schedule of one thread, for a round that starts at {@code startNs}. */
    DueTimes createDueTimes(FlowPlan flow, int threadIndex, long startNs) {
        Arrivals arrivals = flow.schedule().arrivals();
        if (!flow.isPaced()) {
            return DueTimes.UNPACED;
        }
        // Each trial draws new gaps, so that its error bar includes their effect.
        DueTimes dueTimes = new DueTimes(
                arrivals,
                startNs,
                periodNs,
                iterations,
                ThreadLocalRandom.current().nextLong());
        if (isWindow() && !arrivals.isEven()) {
            // A ramp-up can end at any time, so an early burst would exceed the rate.
            return dueTimes;
        }
        // Threads start in turn. Windows and intervals begin at the first arrival, so its due time is advanced.
        double gapNs = periodNs * Math.min(arrivals.messagesPerBurst(), iterations);
        return dueTimes.withMaxFirstDelay((gapNs * threadIndex + (isWindow() ? 0 : periodNs)) / flow.threads());
    }

    /** Returns how long a window may take before it is split. Each is a sample, and a trial needs several dozen. */
    long getMaxWindowNs() {
        if (!isTrial()) {
            return purpose == Purpose.JIT_WARM_UP ? JIT_WARM_UP_WINDOW_NS : MAX_WINDOW_NS;
        }
        return Math.max(MIN_TRIAL_BURST_NS, Math.min(MAX_WINDOW_NS, durationNs / MIN_BURSTS_PER_REPORT));
    }

    long getTargetBurstNs() {
        if (!isTrial()) {
            return WARM_UP_BURST_NS;
        }
        long responsiveNs = Math.min(durationNs, intervalNs) / MIN_BURSTS_PER_REPORT;
        return Math.max(MIN_TRIAL_BURST_NS, Math.min(MAX_TRIAL_BURST_NS, responsiveNs));
    }
}
