package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;

/** {@code --jvm}, which starts two processes for each trial. */
@Tag("system")
class FreshJvmsIT extends CommandTestBase {
    private static final String SHORT_TEST = "-l -w 0 -n 200 ";

    @Test
    void invalidJvmOptionFailsOnlyItsTest() {
        writeFile(
                "jvms",
                "slow --jvm=-Xint --trials 2\nbroken --jvm '-Xmx1k'\nother --jvm '-XX:+UseParallelGC -Xmx200m' -x shm\nplain\n");
        startPerftest(SHORT_TEST + "-b jvms --json run.json").assertExitCode(1);
        List<Result> results = readResults("run.json");

        assertThat(results).extracting(Result::status).containsExactly(Status.OK, Status.FAILED, Status.OK, Status.OK);
        assertThat(results.getFirst().columns())
                .containsEntry(Column.ITERATIONS, 400L)
                .containsEntry(Column.JVM, "-Xint");
        assertThat(results.get(1).text(Column.REASON)).contains("heap");
    }

    @Test
    void everyFlowsResultReturnsFromEveryTrialJvm() {
        ThreeFlows.assertResults(runForResults(SHORT_TEST + ThreeFlows.OPTIONS + " --jvm=-Xmx99m"));
    }
}
