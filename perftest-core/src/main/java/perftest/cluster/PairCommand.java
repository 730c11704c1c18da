package perftest.cluster;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import perftest.analysis.ResultBuilder;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.result.Result;
import perftest.result.Status;
import perftest.session.ClientOptions;
import perftest.spec.Column;
import perftest.spec.Direction;
import perftest.spec.Failure;
import perftest.text.Names;

/**
 * Instructs an agent to run a test as the client of another agent.
 *
 * @param test the test's options, unparsed
 * @param synchronizedStart whether the coordinator starts each measurement window
 */
record PairCommand(
        List<String> path,
        Map<String, String> test,
        ClientOptions options,
        HostPair pair,
        String clientName,
        String serverName,
        boolean synchronizedStart) {
    PlannedTest parseTest() {
        return new PlannedTest(path, TestPlan.parse(test));
    }

    List<Result> createFailedResults(Failure cause) {
        PlannedTest planned = parseTest();
        return List.of(new ResultBuilder(
                        path, planned.name(), planned.plan(), planned.plan().getPrimaryFlow(), Map.of())
                .buildNotRun(cause));
    }

    /** Adds the pair's columns to {@code results}. A test that did not run gets a result for each direction. */
    List<Result> addPairColumns(List<Result> results) {
        Result first = results.get(0);
        Stream<Result> all = first.status() == Status.OK
                ? results.stream()
                : parseTest().plan().flows().stream()
                        .filter(flow -> !flow.isLoad())
                        .map(flow -> first.with(Map.of(
                                Column.NAME,
                                first.name() + flow.name(),
                                Column.DIRECTION,
                                Names.of(Direction.of(flow.initiator())))));
        return all.map(result -> result.with(Map.of(
                        Column.CLIENT_HOST,
                        clientName,
                        Column.SERVER_HOST,
                        serverName,
                        Column.CLIENT_RANK,
                        (long) pair.client(),
                        Column.SERVER_RANK,
                        (long) pair.server())))
                .toList();
    }
}
