package perftest.measure;

import java.util.ArrayList;
import java.util.List;

/** Iterations over time. Above a maximum count, adjacent steps are merged, so that a run of any length fits. */
public final class RateSeries {
    private static final int MAX_STEPS = 512;

    private final ArrayList<Interval> steps = new ArrayList<>();
    private long intervalsPerStep = 1;
    private long intervalsInLastStep;

    public void add(Interval interval) {
        if (intervalsInLastStep > 0) {
            steps.set(steps.size() - 1, steps.get(steps.size() - 1).plus(interval));
        } else {
            if (steps.size() == MAX_STEPS) {
                for (int i = 0; i < MAX_STEPS / 2; i++) {
                    steps.set(i, steps.get(2 * i).plus(steps.get(2 * i + 1)));
                }
                steps.subList(MAX_STEPS / 2, MAX_STEPS).clear();
                intervalsPerStep *= 2;
            }
            steps.add(interval);
        }
        intervalsInLastStep = (intervalsInLastStep + 1) % intervalsPerStep;
    }

    public List<Interval> getSteps() {
        return steps;
    }
}
