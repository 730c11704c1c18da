package perftest.analysis;

import perftest.measure.TrialSpread;
import perftest.measure.TrialVerdict;
import perftest.plan.Repetition;

/** The stop rule of {@code --trials auto}: the dispersion of the second half of the trials must be within a growing target. */
public final class TrialConvergence {
    private final Repetition.UntilSteady rule;
    private int extraTrialCount = -1;

    public TrialConvergence(Repetition.UntilSteady rule) {
        this.rule = rule;
    }

    public long getLimitNs() {
        return rule.limitNs();
    }

    /** Returns the number of reported trials: the second half. */
    public static int getReportedCount(int trialCount) {
        return trialCount - trialCount / 2;
    }

    /** Call once after each trial, with the values of those that would be reported. */
    public TrialVerdict evaluateTrial(int trialCount, long elapsedNs, double[] reported) {
        boolean hasMinimum = trialCount >= rule.minTrials() && elapsedNs >= rule.minTotalNs();
        if (hasMinimum) {
            extraTrialCount++;
        }
        double target =
                Math.min(rule.maxTarget(), rule.firstTarget() + rule.targetStep() * Math.max(0, extraTrialCount));
        TrialSpread spread = TrialSpread.of(reported);
        double madPercent = 100 * spread.mad() / spread.median();
        boolean steady = hasMinimum && madPercent <= target;
        return new TrialVerdict(spread.mad(), madPercent, target, steady, !steady && elapsedNs >= rule.limitNs());
    }
}
