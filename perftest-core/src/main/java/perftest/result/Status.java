package perftest.result;

/** How a test ended. */
public enum Status {
    OK,
    FAILED,
    SKIPPED
}
