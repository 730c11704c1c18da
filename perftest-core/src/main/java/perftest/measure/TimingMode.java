package perftest.measure;

/** How a trial's rate was timed. */
public enum TimingMode {
    /** Between two snapshots of the receiver's counters, on its clock, while traffic ran through both. */
    WINDOW,
    /** From an empty path until the last message was confirmed. */
    COMPLETION
}
