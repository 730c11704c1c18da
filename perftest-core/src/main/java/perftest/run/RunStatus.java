package perftest.run;

/** The overall status of a run. The first constant that applies is the status. */
public enum RunStatus {
    /** A stop was requested. */
    INTERRUPTED,
    /** A test failed. */
    FAILED,
    /** Every test was skipped. */
    ALL_SKIPPED,
    /** A result missed a {@code --require} bound. */
    BOUND_MISSED,
    OK
}
