package perftest.result;

import org.jspecify.annotations.Nullable;
import perftest.measure.DeviceEvent;
import perftest.measure.SampleSink;
import perftest.measure.TrialVerdict;
import perftest.spec.Column;

/** Receives the events of a running test. Calls are serialized; in socket and ring tests, no measuring thread makes them. */
public interface Observer extends IntervalListener, SampleSink {
    Observer NONE = new Observer() {};

    /** The transport is set up; {@code route} names it and its socket path or device. */
    default void onConnected(String route) {}

    /** A report interval has elapsed. */
    default void onProgress(Progress progress) {}

    /** One of several trials has ended; {@code --trials auto} adds its verdict. */
    default void onTrial(int number, Column metric, double value, @Nullable TrialVerdict verdict) {}

    /** The last trial is measured again. */
    default void onRetry(String reason) {}

    default void onDeviceEvent(DeviceEvent event) {}
}
