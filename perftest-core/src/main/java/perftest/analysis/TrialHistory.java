package perftest.analysis;

import java.util.List;
import java.util.Optional;
import perftest.result.Trial;

/**
 * The trials of one result.
 *
 * @param reported the trials that the result summarizes
 * @param attemptCount all trials that were measured, including the discarded ones
 * @param isPartial whether a signal interrupted the test
 */
public record TrialHistory(
        List<Trial> reported, long attemptCount, boolean isPartial, Optional<CpuPlacement> placement) {}
