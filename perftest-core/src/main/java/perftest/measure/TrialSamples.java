package perftest.measure;

/**
 * Latency samples of a trial that has ended. The trial may be discarded later.
 *
 * @param nameSuffix the suffix of the result's name, such as {@code /reverse}; may be empty
 * @param trialStartEpochMs identifies the trial
 */
public record TrialSamples(String nameSuffix, long trialStartEpochMs, SampleChunk chunk) {}
