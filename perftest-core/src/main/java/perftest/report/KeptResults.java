package perftest.report;

import java.util.Map;
import java.util.function.Consumer;

/**
 * The results that a resumed run keeps from the earlier one.
 *
 * @param testIndexByName the plan index for the name of each kept test and result; the first, if a name repeats
 * @param lastTestIndex the highest plan index of a kept test
 * @param jsonLines the results in plan order, as lines of the JSON file
 * @param notices receives a line if a report cannot keep all of them
 */
public record KeptResults(
        Map<String, Long> testIndexByName, long lastTestIndex, Iterable<String> jsonLines, Consumer<String> notices) {}
