package perftest.cli.launch;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import perftest.cluster.JobRank;
import perftest.platform.MachineInfo;
import perftest.spec.InputException;
import perftest.text.Text;

/**
 * This process's rank in a job of mpirun, srun or a similar launcher. HOST is rank 0's host, and only rank 1 prints.
 *
 * @param secret the launcher's per-job secret; empty if there is none
 * @param jobId unique to the job, but not secret; empty if there is none
 * @param forwardsEnvironment whether the launcher passes the user's environment to every rank
 */
public record LauncherRank(
        int rank, int size, String slurmNodes, String secret, String jobId, boolean forwardsEnvironment) {
    /** The key for the job's transports. Open MPI 4 always sets it, and Open MPI 5 only for Omni-Path. */
    private static final String OPEN_MPI_SECRET = "OMPI_MCA_orte_precondition_transports";

    /** Set by Cray's launchers, and by Slurm's plugin for them. */
    private static final String PMI_SECRET = "PMI_SHARED_SECRET";

    private static final List<String> SLURM_IDS = List.of("SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_SRUN_COMM_PORT");
    private static final List<String> MPI_IDS = List.of("PMIX_NAMESPACE", "I_MPI_HYDRA_UUID");

    /** The rank and size variables, by precedence. MPI's precede Slurm's, since mpirun may run inside a Slurm job. */
    private static final List<List<String>> VARIABLES = List.of(
            List.of("PERFTEST_RANK", "PERFTEST_RANKS"),
            List.of("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
            List.of("PMI_RANK", "PMI_SIZE"),
            // A batch script has a rank too, but only a step that srun started has this size.
            List.of("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"));

    /** Returns empty outside a job, in a job of one task, and in the shell of {@code srun --pty}. */
    public static Optional<LauncherRank> of(Map<String, String> environment) {
        requireOwnVariables(environment);
        for (List<String> names : VARIABLES) {
            String rank = environment.getOrDefault(names.get(0), "");
            String size = environment.getOrDefault(names.get(1), "");
            if (rank.matches("\\d{1,9}") && size.matches("\\d{1,9}")) {
                boolean hasStepSize =
                        environment.getOrDefault("SLURM_STEP_NUM_TASKS", "").equals(size);
                boolean isSlurmRank = hasStepSize
                        && environment.getOrDefault("SLURM_PROCID", "").equals(rank);
                // mpirun and MPICH's mpiexec, which sets this variable, may be started from that shell.
                boolean hasOwnLauncher =
                        names.get(0).matches("(OMPI|PERFTEST)_.*") || environment.containsKey("MPI_LOCALRANKID");
                if (isSlurmRank && !hasOwnLauncher && isInteractive(environment)) {
                    return Optional.empty();
                }
                String nodes = isSlurmRank ? environment.getOrDefault("SLURM_STEP_NODELIST", "") : "";
                // A launcher inside a Slurm job starts its daemons in a step, whose variables only some ranks inherit.
                // So the token's source depends on the launcher alone, which is the same for every rank.
                boolean isOpenMpi = environment.containsKey("OMPI_COMM_WORLD_RANK");
                return Optional.of(new LauncherRank(
                                Integer.parseInt(rank),
                                Integer.parseInt(size),
                                nodes,
                                environment.getOrDefault(isOpenMpi ? OPEN_MPI_SECRET : PMI_SECRET, ""),
                                joinValues(environment, hasStepSize && !hasOwnLauncher ? SLURM_IDS : MPI_IDS),
                                !isOpenMpi))
                        .filter(ranks -> ranks.size > 1);
            }
        }
        return Optional.empty();
    }

    /** Validates only perftest's variables, since the user sets them by hand. */
    private static void requireOwnVariables(Map<String, String> environment) {
        String rank = environment.getOrDefault("PERFTEST_RANK", "");
        String size = environment.getOrDefault("PERFTEST_RANKS", "");
        if (!(rank + size).isEmpty()
                && !((rank + " " + size).matches("\\d{1,9} \\d{1,9}")
                        && Integer.parseInt(rank) < Integer.parseInt(size))) {
            throw new InputException("PERFTEST_RANK is " + Text.quote(rank) + " and PERFTEST_RANKS is "
                    + Text.quote(size) + "; set both, with 0 <= PERFTEST_RANK < PERFTEST_RANKS");
        }
    }

    private static String joinValues(Map<String, String> environment, List<String> names) {
        return names.stream().map(environment::get).filter(Objects::nonNull).collect(Collectors.joining(" "));
    }

    /**
     * Returns the token that authenticates a rank, from the first source that every rank has. Open MPI's mpirun passes
     * {@code PERFTEST_TOKEN} only to the ranks on its own host, and a rank cannot detect whether {@code -x} was given.
     *
     * @param userToken from {@code --token-file} or {@code PERFTEST_TOKEN}; empty if there is none
     */
    public String selectToken(String userToken, boolean isFromFile) {
        if (isFromFile) {
            return userToken;
        } else if (!secret.isEmpty()) {
            return secret;
        }
        return forwardsEnvironment && !userToken.isEmpty() ? userToken : jobId;
    }

    /** Returns a warning if {@code token}, from {@link #selectToken}, is not secret. */
    public Optional<String> getTokenWarning(String token) {
        if (!token.equals(jobId)) {
            return Optional.empty();
        }
        return Optional.of((token.isEmpty()
                        ? "the ranks have no token, so anyone can connect to their ports"
                        : "the ranks' token is the job id, which other users can guess")
                + (forwardsEnvironment
                        ? "; set PERFTEST_TOKEN or give --token-file"
                        : "; give --token-file, since PERFTEST_TOKEN is ignored under Open MPI"));
    }

    /** A step that is started from that shell inherits the variable, but its tasks are children of Slurm's daemon. */
    private static boolean isInteractive(Map<String, String> environment) {
        return environment.containsKey("SLURM_PTY_PORT")
                && !MachineInfo.getParentProcessName().equals("slurmstepd");
    }

    public boolean isClient() {
        return rank == JobRank.COORDINATOR;
    }

    public String resolveServerHost(Optional<String> hostOperand, boolean isDryRun) {
        if (hostOperand.isEmpty() && slurmNodes.isEmpty() && !isDryRun) {
            throw new InputException("missing HOST: specify the host of rank 0, as in: mpirun -n 2 perftest HOST");
        }
        return hostOperand.orElseGet(this::getFirstNode);
    }

    /** Returns the first name of a list such as {@code node[07-08,12],gpu1}. */
    private String getFirstNode() {
        return slurmNodes.replaceAll("\\[(\\d+)[^\\]]*\\]", "$1").split(",", 2)[0];
    }
}
