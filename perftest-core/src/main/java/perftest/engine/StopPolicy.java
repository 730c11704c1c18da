package perftest.engine;

import java.util.Optional;
import perftest.measure.Interval;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.plan.FlowPlan;
import perftest.plan.Repetition;
import perftest.spec.TrafficPattern;
import perftest.text.Bitrates;
import perftest.text.Decimals;
import perftest.text.Units;
import perftest.transport.MessageHeader;

/** Decides from snapshots when a flow's ramp-up ends, and how its trials are timed. It reads no clock and no socket. */
public final class StopPolicy {
    /** What TCP sends before its first acknowledgement, with a margin. */
    private static final long FIRST_WINDOW_BYTES = 8 * Units.KIB;

    private static final long COLD_RAMP_UP_NS = 500 * Units.MILLISECOND_NS;
    /** The bound on warm-up and ramp-up together, unless the round trip is long. */
    private static final long MAX_RAMP_UP_NS = 3 * Units.SECOND_NS;

    private static final int MAX_RAMP_UP_ROUND_TRIPS = 40;
    /** A later trial only has to fill the path again. */
    private static final long REFILL_NS = 300 * Units.MILLISECOND_NS;
    /** Slow start, or filling an empty path, takes about this many. */
    private static final int FILL_ROUND_TRIPS = 10;
    /** Slow start is under 3% of a trial of this many round trips. */
    private static final int COLD_ROUND_TRIPS = 300;

    /** A timer cannot delimit a shorter period on a busy CPU. */
    private static final long MIN_STEP_NS = 50 * Units.MILLISECOND_NS;
    /** A step holds about 64 packets, so that one more or fewer does not look like a change of rate. */
    private static final long STEP_BYTES = 96 * Units.KIB;

    private static final int STEPS_PER_WINDOW = 4;
    /** A rate that falls by this factor is not steady. */
    public static final int FALL_FACTOR = 2;

    /** Enough samples for a median. */
    private static final int MIN_ITERATIONS = 25;
    /** Losses come at random, and each costs a round trip or more. */
    private static final int LOSSY_ROUND_TRIPS = 500;
    /** A small congestion window leaves in one burst per round trip. */
    private static final int BURSTY_ROUND_TRIPS = 75;
    /** Bytes arrive in bursts of up to 64 KiB, of which a trial must hold many. */
    private static final long MIN_STREAM_BYTES = 2 * Units.MIB;
    /** BBR nearly stops once per cycle, so a trial longer than {@link #SHORT_NS} must hold a whole cycle. */
    private static final long BBR_CYCLE_NS = 10 * Units.SECOND_NS;

    private static final long SHORT_NS = 4 * Units.SECOND_NS;
    private static final long MAX_NS = 30 * Units.SECOND_NS;
    private static final long DURATION_UNIT_NS = 100 * Units.MILLISECOND_NS;

    private final FlowPlan flow;
    private final PathProfile path;
    private final long spareNs;
    private RateTrace rampUp = new RateTrace();
    private RateTrace window = new RateTrace();
    private long minRampUpNs;
    private long maxRampUpNs;
    private boolean endedEarly;
    private boolean fell;
    /** 0 until the first trial has chosen it. */
    private long durationNs;

    private double peakRate;

    /** @param spareNs how much longer than planned the server lets each trial take */
    StopPolicy(FlowPlan flow, PathProfile path, long spareNs) {
        this.flow = flow;
        this.path = path;
        this.spareNs = spareNs;
    }

    /** Returns whether the trial has a ramp-up, which lasts for {@code minNs} at least. */
    boolean startTrial(long minNs, boolean codeIsCold) {
        rampUp = new RateTrace();
        window = new RateTrace();
        fell = false;
        minRampUpNs = minNs;
        maxRampUpNs = minNs;
        long roundTripsNs = Math.min(MAX_NS, MAX_RAMP_UP_ROUND_TRIPS * path.roundTripNs);
        // A longer message has had its own slow start, and fills the path by itself.
        if (isSlow()
                && (needsSlowStart() || (flow.isMultiplexed() && !flow.isPaced()))
                && path.iterationNs <= Math.max(MAX_RAMP_UP_NS, roundTripsNs)) {
            long limitNs = durationNs > 0
                    ? Math.max(REFILL_NS, 3 * path.roundTripNs)
                    : Math.max(MAX_RAMP_UP_NS - path.slowNs, roundTripsNs);
            maxRampUpNs = Math.max(minNs, Math.min(spareNs / 2, limitNs));
            minRampUpNs = Math.max(minNs, codeIsCold && durationNs == 0 ? COLD_RAMP_UP_NS : 0);
        }
        return maxRampUpNs > 0;
    }

    private boolean isSlow() {
        return flow.duration().warmsUp() && (path.isSlow() || peakRate > 0);
    }

    /** Whether the flow has enough in flight for TCP's slow start to limit it. */
    private boolean needsSlowStart() {
        int messagesPerBurst = flow.schedule().arrivals().messagesPerBurst();
        double perRoundTrip = flow.isPaced()
                ? Math.max(messagesPerBurst, flow.schedule().rate() / flow.threads() * path.roundTripNs / 1e9)
                : 1;
        return flow.transport().hasCongestionControl()
                && (flow.pattern() == TrafficPattern.STREAM
                        || (path.isLong()
                                && perRoundTrip * flow.sizes().getTypicalMessageBytes() > FIRST_WINDOW_BYTES));
    }

    /** The time between the snapshots of the ramp-up; unlimited if its length is fixed. */
    long getRampUpStepNs() {
        double iterations =
                Math.max(1, (double) STEP_BYTES / (flow.sizes().getTypicalMessageBytes() + MessageHeader.BYTES));
        long stepNs = Math.clamp((long) (iterations * path.iterationNs / flow.threads()), MIN_STEP_NS, REFILL_NS);
        long roundTripNs = Math.max(1, path.roundTripNs);
        return maxRampUpNs > minRampUpNs ? Math.max(2, stepNs / roundTripNs + 1) * roundTripNs : Units.UNLIMITED;
    }

    void addRampUpStep(Interval cumulative) {
        rampUp.add(cumulative);
    }

    boolean isRampUpOver(long elapsedNs) {
        return elapsedNs >= maxRampUpNs || (elapsedNs >= minRampUpNs && rampUp.isSteady());
    }

    /** Returns how long the trial measures. */
    long endRampUp(long elapsedNs) {
        if (durationNs == 0) {
            boolean isShort = rampUp.hasTooFewSteps() && elapsedNs < FILL_ROUND_TRIPS * path.roundTripNs;
            endedEarly = isSlow() && needsSlowStart() && maxRampUpNs > 0 && (rampUp.isRising() || isShort);
            durationNs = Math.max(flow.duration().minTrialNs(), chooseDurationNs());
        }
        return durationNs;
    }

    /** For a flow that others join after its ramp-up, so that its share of the path is not taken for a fall. */
    void clearRampUpRates() {
        rampUp = new RateTrace();
    }

    /** A stream of datagrams floods its path and has no slow start, so it is not lengthened. */
    private long chooseDurationNs() {
        boolean isStream = flow.pattern() == TrafficPattern.STREAM;
        long plannedNs = flow.duration().durationNs();
        if (!flow.duration().isAutomatic() || !(isSlow() || path.isLong()) || (isStream && flow.isLossy())) {
            return plannedNs;
        }
        double iterations = flow.isPaced() ? 0 : MIN_ITERATIONS * flow.threads();
        if (isStream) {
            iterations = Math.max(
                    iterations,
                    (double) MIN_STREAM_BYTES / (flow.sizes().getTypicalMessageBytes() + MessageHeader.BYTES));
        }
        double rate = rampUp.getRecentRate() > 0 ? rampUp.getRecentRate() : 1e9 * flow.threads() / path.iterationNs;
        int roundTrips =
                !rampUp.isUneven() ? MIN_ITERATIONS : rampUp.hasRetransmits() ? LOSSY_ROUND_TRIPS : BURSTY_ROUND_TRIPS;
        long requiredNs = Math.max((long) (1e9 * iterations / rate), roundTrips * path.roundTripNs);
        if (rampUp.hasRetransmits()) {
            // A loss at an edge of the window delays as much data as the queue holds.
            requiredNs = Math.max(requiredNs, Math.min(SHORT_NS, MIN_ITERATIONS * rampUp.getLoadedRoundTripNs()));
        }
        if (requiredNs > SHORT_NS) {
            requiredNs = Math.clamp(MIN_ITERATIONS * path.roundTripNs, BBR_CYCLE_NS, MAX_NS);
        }
        requiredNs = Math.min(requiredNs, plannedNs + spareNs / 2);
        if (flow.duration().repetition() instanceof Repetition.UntilSteady steady) {
            // The minimum number of trials must fit in the limit, with their ramp-ups.
            requiredNs = Math.min(requiredNs, steady.limitNs() / steady.minTrials() / 2);
        }
        return Math.max(plannedNs, requiredNs - requiredNs % DURATION_UNIT_NS);
    }

    /**
     * Datagrams start on an empty path so that each loss is counted, and a single message in flight empties it anyway.
     * An uneven schedule has its mean rate only as a whole, and a window's edges would split its bursts.
     */
    TimingMode chooseTiming(long trialNs) {
        boolean hasCount = flow.duration().iterations() != Units.UNLIMITED && !flow.isLoad();
        return flow.keepsPathFull()
                        && flow.schedule().arrivals().isEven()
                        && !hasCount
                        && trialNs >= Math.max(MIN_STEP_NS, path.roundTripNs)
                ? TimingMode.WINDOW
                : TimingMode.COMPLETION;
    }

    /** The time between the snapshots that show whether the rate falls; unlimited if that is not checked. */
    long getWindowStepNs(long trialNs) {
        boolean isChecked = flow.pattern() == TrafficPattern.STREAM
                && flow.transport().hasCongestionControl()
                && !flow.isPaced()
                && trialNs >= Math.max(Units.SECOND_NS, FILL_ROUND_TRIPS * path.roundTripNs)
                && trialNs != Units.UNLIMITED;
        return isChecked ? Math.ceilDiv(trialNs, STEPS_PER_WINDOW) : Units.UNLIMITED;
    }

    void addWindowStep(Interval cumulative) {
        window.add(cumulative);
    }

    /**
     * Returns the rate from which the window fell, or 0 if it did not. After a fall, the next trial ramps up and
     * chooses its length again.
     */
    double endWindow() {
        double startRate = Math.max(window.getFirstRate(), rampUp.getRecentRate());
        fell = !window.hasTooFewSteps() && FALL_FACTOR * window.getLastRate() < startRate;
        peakRate = Math.max(peakRate, fell ? startRate : 0);
        durationNs = fell ? 0 : durationNs;
        return fell ? startRate : 0;
    }

    Optional<String> getWarning(Throughput total) {
        double highRate = Math.max(peakRate, rampUp.getSustainedRate());
        if (fell) {
            return Optional.of("the rate fell from " + formatRate(highRate) + " to " + formatRate(window.getLastRate())
                    + " within the measurement window, as after a shaper's burst or in an outage; raise --warmup-time");
        } else if (!window.hasTooFewSteps() && FALL_FACTOR * total.getRatePerSecond() < highRate) {
            return Optional.of("a burst passed at " + formatRate(highRate) + " before the rate fell, as a token-bucket"
                    + " shaper allows; the result is the sustained rate");
        } else if (endedEarly) {
            return Optional.of("the rate was still rising when the ramp-up ended, so the measurement includes some of"
                    + " slow start; measure longer with --duration");
        } else if (!path.isLong() || !needsSlowStart()) {
            return Optional.empty();
        }
        double roundTrips = (double) total.elapsedNs() / path.roundTripNs;
        String length = "the measurement is only " + Decimals.formatSignificant(roundTrips, 2) + " round trips of "
                + Decimals.formatSignificant(path.roundTripNs / 1e6, 3) + " ms";
        if (!flow.duration().warmsUp() && roundTrips < COLD_ROUND_TRIPS) {
            return Optional.of(length + ", and with -w 0 it includes TCP's slow start; omit -w, or measure longer");
        } else if (flow.pattern() == TrafficPattern.STREAM && roundTrips < FILL_ROUND_TRIPS) {
            return Optional.of(length + ", too few to fill the path as slow start does or to average its bursts;"
                    + " raise -n or --duration, or give neither");
        }
        return Optional.empty();
    }

    private String formatRate(double rate) {
        return Bitrates.format(flow.toBitrate(rate));
    }
}
