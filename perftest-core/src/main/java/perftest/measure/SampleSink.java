package perftest.measure;

/** Receives individual latency samples. By default it takes none, and tests do not log them. */
public interface SampleSink {
    default boolean acceptsSamples() {
        return false;
    }

    /** Called between trials. */
    default void onSamples(TrialSamples samples) {}
}
