package perftest.engine;

import java.util.concurrent.CompletableFuture;

/**
 * Synchronizes one flow's trial with the other flows of its test. Each flow sends unmeasured traffic until all are
 * steady, and again until all are measured. The futures are the four phases in order, and the flow and its coordinator
 * complete them alternately.
 *
 * @param isShared false for a test's only flow, whose own signals also complete the coordinator's
 * @param steady 1. the flow has ramped up, and requests this duration
 * @param opened 2. the coordinator starts all flows' measurements, with this duration
 * @param measured 3. the flow's measurement has ended, or a load's has started; false if the flow failed first
 * @param closed 4. the coordinator stops the flow's traffic
 */
public record MeasurementBarrier(
        boolean isShared,
        CompletableFuture<Long> steady,
        CompletableFuture<Long> opened,
        CompletableFuture<Boolean> measured,
        CompletableFuture<Boolean> closed) {
    public static MeasurementBarrier of(boolean isShared) {
        CompletableFuture<Long> steady = new CompletableFuture<>();
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        return isShared
                ? new MeasurementBarrier(true, steady, new CompletableFuture<>(), reached, new CompletableFuture<>())
                : new MeasurementBarrier(false, steady, steady, reached, reached);
    }
}
