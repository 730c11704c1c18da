package perftest.plan;

/** The policy for a test's trial count. */
public sealed interface Repetition {
    record Fixed(int trialCount) implements Repetition {}

    /** {@code --trials auto}. The targets are percentages of MAD over median, and {@code targetStep} is added per trial. */
    record UntilSteady(
            int minTrials,
            long minTotalNs,
            long minTrialNs,
            double firstTarget,
            double targetStep,
            double maxTarget,
            long limitNs)
            implements Repetition {}
}
