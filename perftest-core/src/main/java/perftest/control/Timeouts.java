package perftest.control;

import perftest.measure.Clock;
import perftest.text.Units;

/**
 * The silence timeouts of both ends of a {@link Channel}.
 *
 * @param startupNs is added to {@code timeoutNs} until the peer's first byte arrives
 */
public record Timeouts(Clock clock, long timeoutNs, long peerTimeoutNs, long startupNs) {
    private static final int HEARTBEATS_PER_TIMEOUT = 10;
    private static final long MIN_HEARTBEAT_INTERVAL_NS = 20 * Units.MILLISECOND_NS;

    /** Disables the timeouts, so that only end-of-stream ends the channel. */
    public static final Timeouts NONE = of(Clock.SYSTEM, Units.UNLIMITED);

    /** Returns the timeouts of two ends that are running and have the same {@code timeoutNs}. */
    public static Timeouts of(Clock clock, long timeoutNs) {
        return new Timeouts(clock, timeoutNs, timeoutNs, 0);
    }

    public long getHeartbeatIntervalNs() {
        return Math.clamp(
                Math.min(timeoutNs, peerTimeoutNs) / HEARTBEATS_PER_TIMEOUT,
                MIN_HEARTBEAT_INTERVAL_NS,
                Units.SECOND_NS);
    }
}
