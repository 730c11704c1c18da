package perftest.spec;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import perftest.option.Option;
import perftest.option.Option.Effect;
import perftest.option.Option.Group;
import perftest.option.Option.Value;
import perftest.option.OptionTable;
import perftest.option.Settings;
import perftest.text.Bitrates;
import perftest.text.Names;
import perftest.text.Units;

/** Every test option. The command line, batch files, sweeps, the help and the server all read this table. */
public final class Options {
    public static final int MAX_THREADS = 4096;
    public static final int MAX_CONNECTIONS = 1_000_000;
    public static final int MAX_PORT = 65_535;
    public static final int MAX_WINDOW = 1 << 20;
    /** The value of {@link #TRIALS} that repeats until steady. */
    public static final int AUTO_TRIALS = 0;
    /** A slot's index fits in the tag of a message. */
    public static final int MAX_BUFFERS = 1 << 24;
    /** The value of {@link #BUFFERS} that derives the count from the message size. */
    public static final int AUTO_BUFFERS = -1;

    public static final OptionTable TABLE = new OptionTable();

    private static final Group TESTS = new Group("Test selection and load", Effect.SHARED);
    private static final Group MESSAGES = new Group("Messages", Effect.SHARED);
    private static final Group SOCKETS = new Group("Sockets", Effect.SHARED);
    private static final Group REPEATS = new Group("Trials", Effect.SHARED);
    private static final Group STATISTICS = new Group("Statistics, checks and devices", Effect.CLIENT);
    public static final Option<TestType> TEST = add(
            TESTS,
            't',
            "test",
            Value.NAME,
            "the test, such as tag_lat or tag_bw",
            text -> Names.parse("test", text, TestType.values()));
    public static final Option<String> TRANSPORT = add(
            TESTS,
            'x',
            "transport",
            Value.NAME,
            "tcp (default), udp, uds, shm, opencl or a plug-in",
            text -> text.toLowerCase(Locale.ROOT));
    public static final Option<List<String>> TRANSPORT_OPTION = add(
            TESTS,
            ' ',
            "transport-option",
            Value.VALUE,
            "KEY=VALUE for a plug-in transport; repeatable",
            TransportOptions::parse);
    public static final Option<Direction> DIRECTION = add(
            TESTS,
            ' ',
            "direction",
            Value.NAME,
            "forward (the client sends), reverse or both",
            text -> Names.parse("direction", text, Direction.values()));
    public static final Option<String> REVERSE = addDirectionFlag("reverse", Direction.REVERSE);
    public static final Option<String> BIDIR = addDirectionFlag("bidir", Direction.BOTH);
    public static final Option<Settings> LOAD = add(
            TESTS,
            ' ',
            "load",
            Value.OPTIONS,
            "a concurrent background test, as in '-t tag_bw -s 128K'",
            LoadOptions::parse);
    public static final Option<Long> ITERATIONS = add(
            TESTS,
            'n',
            "iterations",
            Value.COUNT,
            "iterations per thread; 0 runs until interrupted",
            Units::parseCount);
    public static final Option<Long> DURATION = add(
            TESTS,
            ' ',
            "duration",
            Value.TIME,
            "measurement time (1s, or longer on a slow path)",
            Units::parseDurationNs);
    public static final Option<Long> WARMUP = add(
            TESTS,
            'w',
            "warmup",
            Value.COUNT,
            "minimum warm-up iterations; 0 disables warm-up (until steady)",
            Units::parseCount);
    public static final Option<Long> WARMUP_TIME =
            add(TESTS, ' ', "warmup-time", Value.TIME, "minimum warm-up time", Units::parseDurationNs);
    public static final Option<Integer> WINDOW = add(
            TESTS,
            'O',
            "window",
            Value.COUNT,
            "messages per flush, or in flight (32 for *_bw, else 1)",
            text -> Units.parseCount(text, 0, MAX_WINDOW));
    public static final Option<Integer> THREADS = add(
            TESTS,
            'T',
            "threads",
            Value.COUNT,
            "threads per side, each with a connection (1)",
            // UCX accepts a GPU block count after a colon, which does not apply to host memory.
            text -> Units.parseCount(text.replaceFirst(":\\d+$", ""), 1, MAX_THREADS));
    public static final Option<Integer> CONNECTIONS = add(
            TESTS,
            ' ',
            "connections",
            Value.COUNT,
            "total tcp or uds connections (one per thread)",
            text -> Units.parseCount(text, 1, MAX_CONNECTIONS));
    public static final Option<Boolean> SLEEP = add(
            TESTS,
            'E',
            "wait",
            Value.MODE,
            "poll spins (default), sleep blocks",
            text -> OptionValues.parseBinaryChoice(text, "wait mode", "poll", "sleep"));
    public static final Option<Double> RATE = add(
            TESTS,
            ' ',
            "rate",
            Value.PER_S,
            "messages per second; latency is measured from the scheduled send time",
            OptionValues::parseRate);
    public static final Option<Double> BITRATE = add(
            TESTS,
            ' ',
            "bitrate",
            Value.RATE,
            "payload bits per second, as in 100M; max searches for the highest UDP rate",
            text -> text.equalsIgnoreCase("max") ? Double.POSITIVE_INFINITY : Bitrates.parse(text));
    public static final Option<ArrivalProcess> ARRIVALS = add(
            TESTS,
            ' ',
            "arrivals",
            Value.NAME,
            "gaps of --rate and --bitrate: uniform (default) or poisson",
            text -> Names.parse("arrival process", text, ArrivalProcess.values()));
    public static final Option<Integer> BURST = add(
            TESTS,
            ' ',
            "burst",
            Value.COUNT,
            "messages that fall due together, at the same mean rate (1)",
            text -> Units.parseCount(text, 1, MAX_WINDOW));
    public static final Option<Double> MAX_LOSS = add(
            TESTS,
            ' ',
            "max-loss",
            Value.PERCENT,
            "loss that --bitrate max tolerates (0.1%)",
            text -> OptionValues.parsePercent(text, 50));
    public static final Option<Boolean> COUNTERS = addFlag(
            TESTS, ' ', "counters", "report CPU time, context switches, page faults and allocation per message");

    public static final Option<Segments> SIZE = add(
            MESSAGES,
            's',
            "size",
            Value.BYTES,
            "message size, 0 to 2G (8); 512,512 or 1024:16 gathers it from segments",
            Segments::parse);
    public static final Option<SizeMix> SIZE_MIX = add(
            MESSAGES,
            ' ',
            "size-mix",
            Value.MIX,
            "sizes and their weights, as in 64:70,1K:25,64K:5; replaces an earlier -s",
            SizeMix::parse);
    public static final Option<Segments> REPLY_SIZE = add(
            MESSAGES,
            ' ',
            "reply-size",
            Value.BYTES,
            "size of a ping-pong reply (-s); latency is then the full round trip",
            Segments::parse);
    public static final Option<Long> STRIDE = add(
            MESSAGES,
            'i',
            "stride",
            Value.BYTES,
            "distance between the starts of segments (packed)",
            text -> OptionValues.parseSize(text, 0, Segments.MAX_MESSAGE_BYTES));
    public static final Option<SendReceive<DataLayout>> LAYOUT = add(
            MESSAGES,
            'D',
            "layout",
            Value.LAYOUT,
            "short, shortiov, bcopy, zcopy, or SEND[,RECV] of contig, iov",
            DataLayout::parse);
    public static final Option<SendReceive<MemoryType>> MEMORY = add(
            MESSAGES,
            'm',
            "memory",
            Value.TYPE,
            "SEND[,RECV] of host (default), heap or a plug-in; pinned for opencl",
            text -> SendReceive.parse(text, MemoryType::parse));
    public static final Option<Integer> BUFFERS = add(
            MESSAGES,
            'u',
            "buffers",
            Value.COUNT,
            "buffers that messages rotate through; auto is 256 MiB of them from -s 1M",
            text -> text.equalsIgnoreCase("auto") ? AUTO_BUFFERS : Units.parseCount(text, 1, MAX_BUFFERS));
    public static final Option<Long> HEADER = add(
            MESSAGES,
            'H',
            "header",
            Value.BYTES,
            "active-message header: inside -s for am_* (8), on top for ucp_am_* (0)",
            text -> OptionValues.parseSize(text, 0, Units.MIB));
    public static final Option<Integer> AM_WINDOW = add(
            MESSAGES,
            'W',
            "am-window",
            Value.COUNT,
            "unacknowledged messages in am_bw (127)",
            text -> Units.parseCount(text, 0, MAX_WINDOW));
    public static final Option<Boolean> UNEXPECTED =
            addFlag(MESSAGES, 'U', "unexpected", "tag tests: probe first, then receive");
    public static final Option<Boolean> WILDCARD = addFlag(MESSAGES, 'C', "wildcard", "tag tests: match any tag");
    public static final Option<Boolean> IN_PLACE = add(
            MESSAGES,
            'r',
            "receive",
            Value.MODE,
            "stream tests: recv copies out (default), recv_data reads in place",
            text -> OptionValues.parseBinaryChoice(text, "receive mode", "recv", "recv_data"));
    public static final Option<Boolean> VERIFY =
            addFlag(MESSAGES, 'V', "verify", "write and check every byte of every message");
    public static final Option<Boolean> FRESH =
            addFlag(MESSAGES, ' ', "fresh", "rewrite the buffer before each send, so that no cache serves it");

    public static final Option<IoPath> IO = add(
            SOCKETS,
            ' ',
            "io",
            Value.PATH,
            "direct (default), or Netty's pipeline on epoll, io_uring or nio",
            text -> Names.parse("socket path", text, IoPath.values()));
    public static final Option<Boolean> TLS =
            addFlag(SOCKETS, ' ', "tls", "TLS 1.3 on tcp and uds, through Netty's pipeline");
    public static final Option<TlsProvider> TLS_PROVIDER = add(
            SOCKETS,
            ' ',
            "tls-provider",
            Value.NAME,
            "boringssl (where it loads) or jdk; implies --tls",
            text -> Names.parse("TLS provider", text, TlsProvider.values()));
    public static final Option<Long> SEND_BUFFER = add(
            SOCKETS,
            ' ',
            "sndbuf",
            Value.BYTES,
            "socket send buffer, on both ends",
            text -> OptionValues.parseSize(text, 1, Units.GIB));
    public static final Option<Long> RECEIVE_BUFFER = add(
            SOCKETS,
            ' ',
            "rcvbuf",
            Value.BYTES,
            "socket receive buffer, on both ends",
            text -> OptionValues.parseSize(text, 1, Units.GIB));
    public static final Option<String> CONGESTION = add(
            SOCKETS,
            ' ',
            "congestion",
            Value.NAME,
            "TCP congestion control, such as cubic or bbr",
            OptionValues::parseCongestion);
    public static final Option<Boolean> NAGLE = addFlag(SOCKETS, ' ', "nagle", "enable Nagle's algorithm");

    public static final Option<Integer> DSCP = add(
            SOCKETS,
            ' ',
            "dscp",
            Value.COUNT,
            "DSCP of data packets in both directions: 0 to 63, or a name such as ef",
            Dscp::parse);
    public static final Option<Integer> SOURCE_PORT = add(
            SOCKETS,
            ' ',
            "source-port",
            Value.PORT,
            "client port of the first data connection; the others use consecutive ports",
            text -> Units.parseCount(text, 1, MAX_PORT));

    public static final Option<Double> PERCENTILE = add(
            STATISTICS,
            'R',
            "percentile",
            Value.RANK,
            "rank of the percentile column (50.0)",
            OptionValues::parsePercent);
    public static final Option<Integer> TRIALS = add(
            REPEATS,
            ' ',
            "trials",
            Value.COUNT,
            "repeat the test; auto repeats until steady",
            text -> text.equalsIgnoreCase("auto") ? AUTO_TRIALS : Units.parseCount(text, 1, 100_000));
    public static final Option<Integer> RETRIES = add(
            REPEATS,
            ' ',
            "retries",
            Value.COUNT,
            "maximum retries of a disturbed trial (3, within twice the run's time)",
            text -> Units.parseCount(text, 0, 100));
    public static final Option<Integer> STEADY_TRIALS = add(
            REPEATS,
            ' ',
            "steady-trials",
            Value.COUNT,
            "--trials auto: minimum trial count (10)",
            text -> Units.parseCount(text, 2, 100_000));
    public static final Option<Long> STEADY_TIME = add(
            REPEATS, ' ', "steady-time", Value.TIME, "--trials auto: minimum total time (5s)", Units::parseDurationNs);
    public static final Option<Long> STEADY_TRIAL_TIME = add(
            REPEATS,
            ' ',
            "steady-trial-time",
            Value.TIME,
            "--trials auto: minimum trial duration (100ms)",
            Units::parseDurationNs);
    public static final Option<Double> STEADY_TARGET = add(
            REPEATS,
            ' ',
            "steady-target",
            Value.PERCENT,
            "--trials auto: initial MAD / median target (0.1)",
            OptionValues::parsePercent);
    public static final Option<Double> STEADY_STEP = add(
            REPEATS,
            ' ',
            "steady-step",
            Value.PERCENT,
            "--trials auto: target increase per trial (0.01)",
            OptionValues::parsePercent);
    public static final Option<Double> STEADY_MAX = add(
            REPEATS, ' ', "steady-max", Value.PERCENT, "--trials auto: maximum target (3)", OptionValues::parsePercent);
    public static final Option<Long> STEADY_LIMIT =
            add(REPEATS, ' ', "steady-limit", Value.TIME, "--trials auto: time limit (45s)", Units::parseDurationNs);
    public static final Option<List<String>> JVM = add(
            STATISTICS,
            ' ',
            "jvm",
            Value.JVM_OPTIONS,
            "run each trial in fresh JVMs with these options (-l and --ssh)",
            JvmOptions::parse);
    public static final Option<List<Requirement>> REQUIRE = add(
            STATISTICS,
            ' ',
            "require",
            Value.BOUND,
            "exit 3 if BOUND is missed, as in 'p99_us<50'; repeatable",
            Requirement::parseList);
    public static final Option<String> DEVICE = add(
            STATISTICS,
            'd',
            "device",
            Value.NAME,
            "interface or address for the data; OpenCL device index or name",
            OptionValues::parseText);

    static {
        CpuOptions.addTo(TABLE);
        UcxOptions.addTo(TABLE);
    }

    private Options() {}

    private static <T> Option<T> add(
            Group group, char letter, String name, Value value, String help, Function<String, T> parser) {
        return TABLE.add(new Option<>(name, letter, value, group, help, parser, null));
    }

    private static Option<String> addDirectionFlag(String name, Direction direction) {
        return TABLE.add(new Option<>(
                name,
                ' ',
                Value.FLAG,
                TESTS,
                "the same as --direction " + Names.of(direction),
                text -> Names.of(OptionValues.parseFlag(text) ? direction : Direction.FORWARD),
                DIRECTION));
    }

    private static Option<Boolean> addFlag(Group group, char letter, String name, String help) {
        return add(group, letter, name, Value.FLAG, help, OptionValues::parseFlag);
    }
}
