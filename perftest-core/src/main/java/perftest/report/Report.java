package perftest.report;

import java.util.function.Supplier;
import perftest.measure.DeviceEvent;
import perftest.measure.SampleSink;
import perftest.plan.PlannedTest;
import perftest.result.IntervalListener;
import perftest.result.Progress;
import perftest.result.Result;
import perftest.result.RunInfo;

/** Renders a run in one format. Results arrive in order, and are not retained once written. */
public interface Report extends IntervalListener, SampleSink, AutoCloseable {
    /** Called before {@link #begin}, and not for saved runs. The signature takes time to compute for a large plan. */
    default void planLoaded(Supplier<PlanSignature> signature) {}

    /** Called once per run. A report of saved runs may receive several. */
    default void begin(RunInfo run) {}

    /** Called after {@link #begin} if the run keeps results of an earlier one. They also arrive at {@link #result}. */
    default void resume(KeptResults kept) {}

    /**
     * Called before each pass over the tests that remain to be measured.
     *
     * @param trialNumber the trial that an interleaved run measures in this pass, from 1; otherwise 0
     */
    default void passStarted(int trialNumber, long testCount) {}

    /** Called before a test is measured; in an interleaved run, before each of its trials. */
    default void testStarted(PlannedTest test) {}

    /** Called before the results of a test that was measured earlier: a kept or an interleaved one. */
    default void testReplayed(PlannedTest test) {
        testStarted(test);
    }

    default void onProgress(Progress progress) {}

    default void onDeviceEvent(DeviceEvent event) {}

    /** Receives a pair's result before outlier detection. The final result follows before {@link #testEnded}. */
    default void draft(Result result) {}

    /**
     * Receives a new result as soon as it is measured. {@link #result} follows in plan order, which can be much later.
     *
     * @param testIndex the test's position in the whole plan, from 0
     */
    default void save(long testIndex, Result result) {}

    /** Called after {@link #save}. Writes out any events of the test that are still buffered. */
    default void flush() {}

    /** Called after every report's {@link #flush}, so that a result is marked as finished only once its data is written. */
    default void commit(long testIndex, Result result) {}

    default void result(Result result) {}

    /** Called after the last result of a test. Of saved runs, only tables receive it. */
    default void testEnded() {}

    @Override
    void close();
}
