package perftest.engine;

import java.util.List;
import java.util.Optional;
import perftest.measure.DeliveryCounts;
import perftest.measure.Interval;
import perftest.measure.PeerMetrics;
import perftest.measure.SampleChunk;
import perftest.measure.TimingMode;

/** The initiating end of a flow, in this process or in its peer. Each call blocks, and throws if the flow fails. */
public interface FlowInitiator {
    /**
     * @param durationNs the planned length of the measurement
     * @param rateBeforeFall if the rate fell within the window, the iterations per second before the fall; else 0
     */
    record TrialEnd(
            TimingMode timing,
            long startEpochMs,
            Interval total,
            DeliveryCounts delivery,
            PeerMetrics metrics,
            long durationNs,
            double rateBeforeFall,
            Optional<String> warning,
            boolean stoppedInRampUp) {
        public TrialEnd withStartEpochMs(long epochMs) {
            return new TrialEnd(
                    timing, epochMs, total, delivery, metrics, durationNs, rateBeforeFall, warning, stoppedInRampUp);
        }
    }

    /** Called on one thread at a time. */
    interface TrialListener {

        void onSamples(SampleReport report);

        /** Follows the samples of the interval that {@code snapshot} ends. */
        void onInterval(long trialStartEpochMs, Snapshot snapshot);
    }

    /** @param maxLogBytes bounds the log of samples for {@link #readSamples}; 0 disables it */
    void warmUp(long maxLogBytes);

    /** Returns the next logged samples of the last trial, or none once all have been read. */
    List<SampleChunk> readSamples();

    /** Forwards a pending stop request to a remote end now, instead of with the next heartbeat. */
    default void forwardStopRequest() {}

    TrialEnd measure(long intervalNs, MeasurementBarrier barrier, TrialListener listener);
}
