package perftest.analysis;

import java.util.List;
import java.util.Optional;
import perftest.measure.Measurement;
import perftest.text.Units;

/** A test that is set up. It warms up before its first trial. */
public interface TrialSource extends AutoCloseable {
    /** Runs a trial, and returns one measurement for each result of the test. */
    List<Measurement> runTrial();

    /** Like {@link #runTrial()}. A source that repeats a measurement by itself does so through {@code retries}. */
    default List<Measurement> runTrial(RetryBudget.Retries retries) {
        return runTrial();
    }

    /** Ends the test and checks its effects. Returns the conditions of each result. */
    List<Conditions> finish();

    /** Returns the time by which the test may still exceed its planned duration; 0 if it must not add a trial. */
    default long getSpareNs() {
        return Units.UNLIMITED;
    }

    /** Call after {@link #finish}. Returns empty unless the ends had dedicated CPUs on one machine. */
    default Optional<CpuPlacement> getPlacement() {
        return Optional.empty();
    }

    @Override
    void close();
}
