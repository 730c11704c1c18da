package perftest.analysis;

import java.util.function.Supplier;
import perftest.measure.Clock;
import perftest.plan.TestPlan;

/** Limits the retries of disturbed trials. Without {@code --retries}, they take at most half of the run's time. */
public final class RetryBudget {
    private static final int DEFAULT_RETRIES = 3;

    private final Clock clock;
    private final long startNs;
    private long spentNs;

    /** The retries of one trial or one test, whatever their causes. */
    public final class Retries {
        private final TestPlan testPlan;
        private int count;

        private Retries(TestPlan testPlan) {
            this.testPlan = testPlan;
        }

        /** Returns whether one more retry, which takes {@code expectedNs}, is within the budget. */
        public boolean allows(long expectedNs) {
            Integer maxRetries = testPlan.getDuration().maxRetries();
            return testPlan.getDuration().warmsUp()
                    && count < (maxRetries == null ? DEFAULT_RETRIES : maxRetries)
                    && (maxRetries != null || 2 * spentNs + expectedNs <= clock.nanoTime() - startNs);
        }

        /** Runs {@code retry}, counts it and charges its time. */
        public <T> T run(Supplier<T> retry) {
            count++;
            return charge(retry);
        }

        public int getCount() {
            return count;
        }
    }

    /** Create it when the run's first test starts. */
    public RetryBudget(Clock clock) {
        this.clock = clock;
        startNs = clock.nanoTime();
    }

    public Retries newRetries(TestPlan testPlan) {
        return new Retries(testPlan);
    }

    /** Runs {@code task} and charges its time. Nested calls are charged once. */
    public <T> T charge(Supplier<T> task) {
        long earlierNs = spentNs;
        long taskStartNs = clock.nanoTime();
        try {
            return task.get();
        } finally {
            spentNs = earlierNs + clock.nanoTime() - taskStartNs;
        }
    }
}
