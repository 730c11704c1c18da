package perftest.result;

import java.util.function.BooleanSupplier;
import perftest.measure.Clock;
import perftest.text.Units;

/**
 * The state that every layer of a run shares.
 *
 * @param stopRequest once it returns true, the running test ends early with a partial result; called on any thread
 * @param clock times the measured loops
 * @param intervalNs the time between progress reports
 * @param cpuOversubscribed whether busy threads outnumber the CPUs, so that waiting threads must yield
 */
public record RunContext(
        BooleanSupplier stopRequest, Clock clock, Observer listener, long intervalNs, boolean cpuOversubscribed) {
    /** Never stops, and reports no progress. */
    public static final RunContext DEFAULT = of(() -> false);

    /** Returns a context with the system clock, no listener and no progress reports. */
    public static RunContext of(BooleanSupplier stopRequest) {
        return new RunContext(stopRequest, Clock.SYSTEM, Observer.NONE, Units.UNLIMITED, false);
    }

    public boolean isStopRequested() {
        return stopRequest.getAsBoolean();
    }

    public RunContext withStopRequest(BooleanSupplier value) {
        return new RunContext(value, clock, listener, intervalNs, cpuOversubscribed);
    }

    public RunContext withClock(Clock value) {
        return new RunContext(stopRequest, value, listener, intervalNs, cpuOversubscribed);
    }

    public RunContext withListener(Observer value) {
        return new RunContext(stopRequest, clock, value, intervalNs, cpuOversubscribed);
    }

    public RunContext withIntervalNs(long value) {
        return new RunContext(stopRequest, clock, listener, value, cpuOversubscribed);
    }

    public RunContext withCpuOversubscribed(boolean value) {
        return new RunContext(stopRequest, clock, listener, intervalNs, value);
    }
}
