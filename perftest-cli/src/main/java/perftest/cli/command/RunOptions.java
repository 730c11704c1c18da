package perftest.cli.command;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import perftest.cluster.Pairing;
import perftest.session.ClientOptions;
import perftest.session.ServerOptions;

/** The options of a run that are not test options. {@link OptionConverters} parses their values. */
class RunOptions {
    static final String PLAN = "Batch files and sweeps";
    private static final String ENDPOINTS = "Client and server";
    private static final String CLUSTER = "Many hosts";
    private static final String TABLE = TableOptions.CATEGORY;
    private static final String SERVER = "Server";
    private static final String OTHER = "Other";
    private static final ServerOptions DEFAULTS = new ServerOptions();

    @ParametersDelegate
    final PluginOption plugins = new PluginOption();

    @ParametersDelegate
    final TableOptions table = new TableOptions();

    @ParametersDelegate
    final ResultFileOptions files = new ResultFileOptions();

    @ParametersDelegate
    final LongRunOptions longRun = new LongRunOptions();

    @Parameter(
            order = 1,
            category = PLAN,
            names = {"-b", "--batch"},
            placeholder = "FILE",
            splitter = Arguments.NoSplitter.class,
            description = "run each line of FILE; several files multiply")
    List<String> batches = new ArrayList<>();

    @Parameter(
            order = 2,
            category = PLAN,
            names = "--sweep",
            placeholder = "NAME=VALUES",
            splitter = Arguments.NoSplitter.class,
            description = "as in size=8..1M or transport=tcp,shm")
    List<String> sweeps = new ArrayList<>();

    @Parameter(
            order = 3,
            category = PLAN,
            names = "--override",
            placeholder = "OPTIONS",
            splitter = Arguments.NoSplitter.class,
            description = "test options that override every batch line, as in '-n 100'")
    List<String> overrides = new ArrayList<>();

    @Parameter(order = 5, category = PLAN, names = "--dry-run", description = "list the tests without running them")
    boolean dryRun;

    @Parameter(
            order = 10,
            category = ENDPOINTS,
            names = {"-l", "--loopback"},
            description = "start the server as a second local process")
    boolean loopback;

    @Parameter(
            order = 11,
            category = ENDPOINTS,
            names = "--ssh",
            placeholder = "[USER@]HOST",
            description = "start the server on HOST, which needs only Java")
    @Nullable
    String ssh;

    @Parameter(
            order = 12,
            category = ENDPOINTS,
            names = {"-P", "--ranks"},
            placeholder = "0|1",
            description = "0 ignores the ranks of mpirun or srun (1)")
    int ranks = 1;

    @Parameter(
            order = 13,
            category = ENDPOINTS,
            names = {"-p", "--port"},
            placeholder = "PORT",
            description = "port for control and data (13337)")
    @Nullable
    Integer port;

    @Parameter(
            order = 14,
            category = ENDPOINTS,
            names = {"-6", "--ipv6"},
            description = "resolve names to IPv6 only")
    boolean ipv6;

    @Parameter(
            order = 15,
            category = ENDPOINTS,
            names = "--bind",
            placeholder = "ADDRESS",
            description = "a server's listening address (all), or a client's source address")
    String bind = "";

    @Parameter(
            order = 18,
            category = ENDPOINTS,
            names = "--unpinned",
            description = "do not pin threads automatically when both ends are on one host")
    boolean unpinned;

    @Parameter(
            order = 19,
            category = ENDPOINTS,
            names = "--timeout",
            placeholder = "TIME",
            description = "timeout for a silent peer or stalled data (10s)")
    long timeoutNs = DEFAULTS.timeoutNs;

    @Parameter(
            order = 20,
            category = ENDPOINTS,
            names = "--shm-dir",
            placeholder = "DIRECTORY",
            description = "for shared memory and Unix-domain sockets (/dev/shm)")
    String shmDirectory = DEFAULTS.shmDir;

    @Parameter(
            order = 21,
            category = ENDPOINTS,
            names = "--token-file",
            placeholder = "FILE",
            description = "the secret that authenticates a client; or set PERFTEST_TOKEN")
    @Nullable
    String tokenFile;

    @Parameter(
            order = 25,
            category = CLUSTER,
            names = "--hosts",
            placeholder = "A,B,C",
            description = "test between these hosts, or node[1-4], over ssh")
    @Nullable
    String hosts;

    @Parameter(
            order = 26,
            category = CLUSTER,
            names = "--hostfile",
            placeholder = "FILE",
            description = "like --hosts, with one host per line of FILE")
    @Nullable
    String hostfile;

    @Parameter(
            order = 27,
            category = CLUSTER,
            names = "--pairs",
            placeholder = "PATTERN",
            description = "all (default), ring, incast or outcast")
    @Nullable
    Pairing pairs;

    @Parameter(order = 28, category = CLUSTER, names = "--serial", description = "test one pair at a time")
    boolean serial;

    @Parameter(
            order = 37,
            category = TABLE,
            names = "--interval",
            placeholder = "TIME",
            description = "time between progress rows (1s)")
    long intervalNs = new ClientOptions().intervalNs;

    @Parameter(
            order = 45,
            category = ResultFileOptions.CATEGORY,
            names = "--timeline",
            placeholder = "FILE",
            description = "CSV with a row for each OpenCL event")
    @Nullable
    String timeline;

    @Parameter(
            order = 44,
            category = ResultFileOptions.CATEGORY,
            names = "--intervals",
            placeholder = "FILE",
            description = "CSV with a row for each --interval, as it ends")
    @Nullable
    String intervals;

    @Parameter(
            order = 47,
            category = ResultFileOptions.CATEGORY,
            names = "--samples",
            placeholder = "FILE",
            description = "CSV with a row for each latency sample")
    @Nullable
    String samples;

    @Parameter(
            order = 50,
            category = SERVER,
            names = "--keep",
            description = "keep serving after the first client; needs a token")
    boolean keep;

    @Parameter(order = 51, category = SERVER, names = "--open", description = "allow --keep without a token")
    boolean open;

    @Parameter(
            order = 52,
            category = SERVER,
            names = "--max-clients",
            placeholder = "COUNT",
            description = "maximum concurrent clients with --keep (1)")
    int maxClients = DEFAULTS.maxClients;

    @Parameter(
            order = 53,
            category = SERVER,
            names = "--max-size",
            placeholder = "BYTES",
            description = "maximum message buffer size (2G)")
    long maxSize = DEFAULTS.maxSize;

    @Parameter(
            order = 54,
            category = SERVER,
            names = "--max-threads",
            placeholder = "COUNT",
            description = "maximum threads of a test (256)")
    int maxThreads = DEFAULTS.maxThreads;

    @Parameter(
            order = 55,
            category = SERVER,
            names = "--max-connections",
            placeholder = "COUNT",
            description = "maximum connections of a test (20000)")
    int maxConnections = DEFAULTS.maxConnections;

    @Parameter(
            order = 56,
            category = SERVER,
            names = "--max-bitrate",
            placeholder = "RATE",
            description = "maximum rate that the server sends, as in 100M")
    double maxBitrate = DEFAULTS.maxBitrate;

    @Parameter(
            order = 57,
            category = SERVER,
            names = "--max-duration",
            placeholder = "TIME",
            description = "maximum test duration (1h with --keep or without a token, else none)")
    long maxDurationNs = DEFAULTS.maxDurationNs;

    @Parameter(
            order = 60,
            category = OTHER,
            names = {"-h", "--help"},
            description = "show the common options; --help all shows every option")
    boolean help;

    @Parameter(order = 61, category = OTHER, names = "--version", description = "show the version")
    boolean version;

    /** Returns false if an option selects the server or disables ranks, which overrides a launcher's variables. */
    boolean usesRanks() {
        return ranks == 1 && !loopback && ssh == null && !keep && !hasHostList();
    }

    boolean hasHostList() {
        return hosts != null || hostfile != null;
    }
}
