package perftest.result;

import java.util.Optional;
import java.util.OptionalInt;
import perftest.measure.RowValues;

/**
 * One thread's cumulative values.
 *
 * @param nameSuffix the suffix of the result's name, such as {@code /reverse}; may be empty
 * @param thread the thread index; empty for a device test
 * @param sum the interval summed over all threads; present once the last thread has reported it
 */
public record Progress(String nameSuffix, OptionalInt thread, RowValues values, Optional<Result.Period> sum) {}
