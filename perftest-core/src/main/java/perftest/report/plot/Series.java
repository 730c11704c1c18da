package perftest.report.plot;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One statistic of one test in one run.
 *
 * @param statistic such as {@code p99}; empty if the chart's quantity has only one
 * @param points in ascending order of x
 */
public record Series(String test, Run run, String statistic, List<Point> points) {

    /** @param name empty if the report has no other run */
    public record Run(int index, String name) {}

    /** Returns the legend text, which is distinct within a chart. */
    public String getLabel() {
        return (getTestLabel() + " " + statistic).strip();
    }

    /** Returns the label without the statistic. */
    String getTestLabel() {
        return Stream.of(run.name(), test).filter(part -> !part.isEmpty()).collect(Collectors.joining(": "));
    }

    Series withPoints(List<Point> replacement) {
        return new Series(test, run, statistic, replacement);
    }
}
