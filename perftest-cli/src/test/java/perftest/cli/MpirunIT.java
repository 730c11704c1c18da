package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two ranks under Open MPI. */
@Tag("cluster")
class MpirunIT extends CommandTestBase {
    private static final String TEST = " --bind 127.0.0.1 -t tag_lat -w 0 -n 20 -E sleep -f -p ";

    private TestProcess startMpirun(int ranks, String arguments) {
        return startMpirun(ranks, arguments, findFreePort());
    }

    private TestProcess startMpirun(int ranks, String arguments, int port) {
        assumeInstalled("mpirun.openmpi");
        return startCommand("mpirun.openmpi --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo -n " + ranks
                + " perftest " + arguments + TEST + port);
    }

    @Test
    void onlyTheClientPrintsAndSetsTheExitCode() {
        assertThat(startMpirun(2, "127.0.0.1").assertExitCode(0).getOutput())
                .containsOnlyOnce("# iterations")
                .doesNotContain("listening", "API:");
        startMpirun(2, "127.0.0.1 --require 'p50_us<0'").assertExitCode(3);
        assertThat(startMpirun(2, "127.0.0.1 -b missing").assertExitCode(2).getStderr())
                .containsOnlyOnce("cannot read the batch file");
        assertThat(startMpirun(3, "127.0.0.1 -b missing").assertExitCode(2).getStderr())
                .containsOnlyOnce("cannot read the batch file");
        assertThat(startMpirun(2, "").assertExitCode(2).getStderr()).containsOnlyOnce("specify the host of rank 0");
        startMpirun(1, "-l").assertExitCode(0);
    }

    @Test
    void onlyTheClientNeedsTheHost() {
        int port = findFreePort();

        startMpirun(1, TEST + port + " : -n 1 perftest 127.0.0.1", port).assertExitCode(0);
    }
}
