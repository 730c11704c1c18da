package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.waitUntil;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.cli.launch.LauncherRank;
import perftest.measure.ManualClock;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.text.Units;
import perftest.text.Words;

/** The roles that a job launcher's environment variables assign. */
class RanksIT extends CommandTestBase {
    private static final String TEST = " --bind 127.0.0.1 -t tag_lat -w 0 -n 20 -E sleep -f -p ";

    /** @param variables such as {@code PMI_SIZE=2 PMI_RANK=0}; they replace those of the previous rank */
    private InProcessCommand startRank(String variables, String arguments) {
        environment.clear();
        Words.split(variables).stream()
                .map(entry -> entry.split("=", 2))
                .forEach(entry -> environment.put(entry[0], entry[1]));
        return startInProcess(arguments);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "PMI_SIZE=2 PMI_RANK|127.0.0.1",
                "SLURM_STEP_NUM_TASKS=2 SLURM_STEP_NODELIST=127.0.0.[1-2,9],x SLURM_PROCID|''"
            })
    void rankZeroServesAndRankOnePrints(String variables, String host) {
        String arguments = host + TEST + findFreePort();
        Invocation server = startRank(variables + "=0", arguments);

        assertThat(startRank(variables + "=1", arguments).assertExitCode(0).getStdout())
                .contains("# iterations");
        assertThat(server.assertExitCode(0).getOutput()).isEmpty();
    }

    @Test
    void rankZeroOfAPairRefusesAnotherJob() {
        String arguments = "127.0.0.1" + TEST + findFreePort();
        Invocation server = startRank("PMI_SIZE=2 PMI_RANK=0 PMI_SHARED_SECRET=1", arguments);

        assertThat(startRank("PMI_SIZE=2 PMI_RANK=1 PMI_SHARED_SECRET=2", arguments)
                        .assertExitCode(1)
                        .getStderr())
                .contains("refused the connection");
        startRank("PMI_SIZE=2 PMI_RANK=1 PMI_SHARED_SECRET=1", arguments).assertExitCode(0);
        server.assertExitCode(0);
    }

    /** The variables are those of Open MPI 5, whose daemon for a remote rank is a task of a Slurm step. */
    @ParameterizedTest
    @CsvSource({"'',true", "--pairs incast,true", "--token-file ./token,false"})
    void openMpiRanksSelectOneTokenAndWarnIfItIsGuessable(String option, boolean expectsWarning) {
        writeFile("token", "random");
        String job = "OMPI_COMM_WORLD_SIZE=2 PMIX_NAMESPACE=prterun-node1-5517@1 SLURM_JOB_ID=7 OMPI_COMM_WORLD_RANK=";
        String arguments = "127.0.0.1 " + option + TEST + findFreePort();
        Invocation localRank = startRank(job + "0 PERFTEST_TOKEN=exported", arguments);
        Invocation remoteRank = startRank(
                job + "1 SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 SLURM_STEP_ID=0 PMI_SHARED_SECRET=1", arguments);

        assertThat(remoteRank.assertExitCode(0).getStderr().contains("other users can guess; give --token-file"))
                .isEqualTo(expectsWarning);
        assertThat(localRank.assertExitCode(0).getOutput()).isEmpty();
    }

    @Test
    void clusterRefusesAnotherJobAndRunsWithoutAMissingRank() {
        ManualClock clock = useManualClock();
        String job = "PERFTEST_RANKS=4 PERFTEST_TOKEN=";
        int port = findFreePort();
        String arguments = "127.0.0.1" + TEST + port + LONG_TIMEOUT + "--pairs incast --json ./run.json";
        Invocation rankZero = startRank(job + "job PERFTEST_RANK=0", arguments);
        assertThat(startRank(job + "other PERFTEST_RANK=3", arguments)
                        .assertExitCode(1)
                        .getStderr())
                .contains("accepts only its own ranks");
        assertThat(startRank("PERFTEST_TOKEN=job", "127.0.0.1 -p " + port)
                        .assertExitCode(1)
                        .getStderr())
                .contains("this port belongs to a job");
        Invocation rankTwo = startRank(job + "job PERFTEST_RANK=2", arguments);
        InProcessCommand coordinator = startRank(job + "job PERFTEST_RANK=1", arguments);
        // A reader thread for each of the three ranks that join, and one for the coordinator's own agent.
        waitUntil(
                "three ranks",
                () -> coordinator.countThreads("perftest-control") == 4
                        && coordinator.countThreads("perftest-rank") == 0);

        // The coordinator waits for three timeouts after the last arrival. Small steps let the heartbeats keep up.
        long endNs = clock.nanoTime() + 3 * 3600 * Units.SECOND_NS;
        clock.advanceUntil(10 * Units.SECOND_NS, () -> clock.nanoTime() >= endNs);

        assertThat(coordinator.assertExitCode(1).getStdout()).contains("rank 3 did not start", "includes 2 of 3 pairs");
        assertThat(readResults("run.json"))
                .filteredOn(result -> result.isPair() && result.status() == Status.OK)
                .extracting(result -> result.text(Column.CLIENT_HOST).replaceFirst(".*#", ""))
                .containsExactly("1", "2");
        assertThat(rankZero.assertExitCode(0).getOutput()
                        + rankTwo.assertExitCode(0).getOutput())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SLURM_PROCID=0 SLURM_NTASKS=2|''",
                "SLURM_PTY_PORT=4000 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 PMI_RANK=0 PMI_SIZE=2|''",
                "SLURM_PTY_PORT=4000 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4|''",
                "PMI_RANK=0 PMI_SIZE=2|-P 0"
            })
    void batchScriptInteractiveShellAndOptOutAreNotJobs(String variables, String option) {
        int port = startInProcessServer("").awaitPort();

        assertThat(startRank(variables, "127.0.0.1 " + option + TEST + port)
                        .assertExitCode(0)
                        .getStdout())
                .contains("# iterations");
    }

    @Test
    void loopbackRunAndKeptServerIgnoreTheRank() {
        assertThat(startRank("PMI_RANK=0 PMI_SIZE=4", "-l" + TEST + 0)
                        .assertExitCode(0)
                        .getStdout())
                .contains("# iterations");
        assertThat(startRank("PMI_RANK=1 PMI_SIZE=2", "--keep" + TEST + 0).awaitPort())
                .isPositive();
    }

    @Test
    void launcherStartedFromAnInteractiveShellIsAJob() {
        Map<String, String> shell = Map.of("SLURM_PTY_PORT", "4000", "SLURM_PROCID", "0", "SLURM_STEP_NUM_TASKS", "2");
        for (Map<String, String> launcher : List.of(
                Map.of("OMPI_COMM_WORLD_RANK", "0", "OMPI_COMM_WORLD_SIZE", "2"),
                Map.of("PMI_RANK", "0", "PMI_SIZE", "2", "MPI_LOCALRANKID", "0"))) {
            Map<String, String> both = new HashMap<>(shell);
            both.putAll(launcher);
            assertThat(LauncherRank.of(both)).isPresent();
        }
    }
}
