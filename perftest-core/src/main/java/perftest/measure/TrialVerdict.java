package perftest.measure;

/** The state of {@code --trials auto} after a trial. The two percentages are MAD over median, and its target. */
public record TrialVerdict(double mad, double madPercent, double targetPercent, boolean steady, boolean timedOut) {}
