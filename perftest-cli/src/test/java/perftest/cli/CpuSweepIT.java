package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import perftest.platform.cpu.CpuList;

/** {@code -c} and {@code --server-cpus} in batch lines and sweeps. */
class CpuSweepIT extends CommandTestBase {
    private static final String TEST = "-t tag_lat -w 0 -n 10 -E sleep ";

    @Test
    void eachTestRunsOnItsOwnCpus() {
        List<Integer> usable = CpuList.readUsable().getCpuIds();
        int first = usable.getFirst();
        int last = usable.getLast();
        writeFile("lines", "inherited\nline -c " + last + " --sweep server-cpus=" + first + "," + last);
        startInProcessPair(TEST + "-c " + first + " --server-cpus " + last + " -b ./lines --json ./run.json")
                .assertExitCode(0);
        assertThat(readResults("run.json"))
                .allSatisfy(
                        result -> assertThat(result.facts()).doesNotContainKeys("client_pinned_by", "server_pinned_by"))
                .extracting(result -> result.facts().get("client_pinned") + " "
                        + result.facts().get("server_pinned"))
                .containsExactly(first + " " + last, last + " " + first, last + " " + last);
    }

    @Test
    void cpuThatTheServerLacksIsRefusedBeforeTheFirstTest() {
        writeFile("lines", "good\nbad --server-cpus 8000");
        writeFile("run.csv", "earlier");
        Invocation run = startInProcessPair(TEST + "-b ./lines --csv ./run.csv").assertExitCode(2);
        assertThat(run.getStdout()).isEmpty();
        assertThat(run.getStderr()).contains("--server-cpus of bad: CPU 8000 cannot be used");
        assertThat(directory.resolve("run.csv")).hasContent("earlier");
    }
}
