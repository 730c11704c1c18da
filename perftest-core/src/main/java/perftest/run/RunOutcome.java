package perftest.run;

import java.util.List;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;

/** The status of a run, and its results in plan order. */
public record RunOutcome(RunStatus status, List<Result> results) {
    /** Returns a line for each failed test and each missed bound. */
    public List<String> listFailures() {
        return results.stream()
                .flatMap(result -> (result.status() == Status.FAILED
                                ? List.of(result.text(Column.REASON))
                                : result.describeMissedBounds())
                        .stream().map(cause -> result.getTitle() + ": " + cause))
                .toList();
    }
}
