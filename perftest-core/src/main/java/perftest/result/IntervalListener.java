package perftest.result;

/** Receives the intervals of a running test, including those of trials that are discarded later. It must not block. */
public interface IntervalListener {
    /** Precedes the intervals of trial {@code number}, counted from 1, and of its retries. */
    default void onTrialStarted(int number) {}

    /** Unlike a progress row, this also follows a trial's last interval. */
    default void onInterval(IntervalReport interval) {}
}
