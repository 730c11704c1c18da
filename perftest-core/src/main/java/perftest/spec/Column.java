package perftest.spec;

import java.util.List;
import perftest.text.Names;

/** The result columns, in the order of the CSV file. {@code docs/columns.md} explains each. */
public enum Column {
    NAME(Kind.TEXT),
    STATUS(Kind.TEXT),
    REASON(Kind.TEXT),
    TEST(Kind.TEXT),
    TRANSPORT(Kind.TEXT),
    IO(Kind.TEXT),
    SIZE(Kind.COUNT),
    WINDOW(Kind.COUNT),
    THREADS(Kind.COUNT),
    ITERATIONS(Kind.COUNT),
    ELAPSED_S(Kind.DECIMAL),
    LATENCY_KIND(Kind.TEXT),
    MEAN_US(Unit.MICROSECONDS),
    MIN_US(Unit.MICROSECONDS),
    P50_US(Unit.MICROSECONDS),
    P90_US(Unit.MICROSECONDS),
    P99_US(Unit.MICROSECONDS),
    P99_9_US(Unit.MICROSECONDS),
    P99_99_US(Unit.MICROSECONDS),
    MAX_US(Unit.MICROSECONDS),
    BANDWIDTH_MIB_S(Unit.MIB_S),
    RATE_MSG_S(Unit.MSG_S),
    SENT(Kind.COUNT),
    RECEIVED(Kind.COUNT),
    LOST(Kind.COUNT),
    TRIALS(Kind.COUNT),
    LOST_PERCENT(Unit.PERCENT),
    REORDERED(Kind.COUNT),
    DUPLICATED(Kind.COUNT),
    RETRANSMITS(Kind.COUNT),
    PROTOCOL(Kind.TEXT),
    CACHED(Kind.TEXT),
    WAIT(Kind.TEXT),
    PERCENTILE_RANK(Kind.DECIMAL),
    PERCENTILE_US(Unit.MICROSECONDS),
    LAST_MEAN_US(Unit.MICROSECONDS),
    LAST_BANDWIDTH_MIB_S(Unit.MIB_S),
    LAST_RATE_MSG_S(Unit.MSG_S),
    TARGET_RATE_MSG_S(Unit.MSG_S),
    TRIAL_METRIC(Kind.TEXT),
    TRIAL_MIN(Kind.DECIMAL),
    TRIAL_MAX(Kind.DECIMAL),
    TRIAL_MEAN(Kind.DECIMAL),
    TRIAL_STDDEV(Kind.DECIMAL),
    TRIAL_MEDIAN(Kind.DECIMAL),
    TRIAL_MAD(Kind.DECIMAL),
    TRIAL_CI95(Kind.DECIMAL),
    CLIENT_INSTRUCTIONS(Kind.DECIMAL),
    CLIENT_CYCLES(Kind.DECIMAL),
    CLIENT_BRANCHES(Kind.DECIMAL),
    CLIENT_CPU_NS(Kind.DECIMAL),
    CLIENT_CONTEXT_SWITCHES(Kind.DECIMAL),
    CLIENT_PAGE_FAULTS(Kind.DECIMAL),
    CLIENT_ALLOCATED_BYTES(Kind.DECIMAL),
    CLIENT_GC_PAUSES(Kind.DECIMAL),
    SERVER_INSTRUCTIONS(Kind.DECIMAL),
    SERVER_CYCLES(Kind.DECIMAL),
    SERVER_BRANCHES(Kind.DECIMAL),
    SERVER_CPU_NS(Kind.DECIMAL),
    SERVER_CONTEXT_SWITCHES(Kind.DECIMAL),
    SERVER_PAGE_FAULTS(Kind.DECIMAL),
    SERVER_ALLOCATED_BYTES(Kind.DECIMAL),
    SERVER_GC_PAUSES(Kind.DECIMAL),
    DEVICE(Kind.TEXT),
    BANDWIDTH_MEAN_MIB_S(Unit.MIB_S),
    BANDWIDTH_STDDEV_MIB_S(Unit.MIB_S),
    GAP_MEAN_US(Unit.MICROSECONDS),
    GAP_STDDEV_US(Unit.MICROSECONDS),
    DEVICE_ELAPSED_S(Kind.DECIMAL),
    JVM(Kind.TEXT),
    NOTES(Kind.TEXT),
    CLIENT_JIT_MS(Kind.COUNT),
    SERVER_JIT_MS(Kind.COUNT),
    MESSAGES_PER_SAMPLE(Kind.COUNT),
    INTERFACE(Kind.TEXT),
    LONGEST_GAP_US(Unit.MICROSECONDS),
    DIRECTION(Kind.TEXT),
    REPLY_SIZE(Kind.COUNT),
    CLIENT_HOST(Kind.TEXT),
    SERVER_HOST(Kind.TEXT),
    BANDWIDTH_MBIT_S(Unit.MBIT_S),
    JITTER_US(Unit.MICROSECONDS),
    RECEIVER_DROPS(Kind.COUNT),
    TCP_RTT_US(Unit.MICROSECONDS),
    TCP_MIN_RTT_US(Unit.MICROSECONDS),
    CWND_BYTES(Kind.COUNT),
    RETRANSMIT_PERCENT(Unit.PERCENT),
    PATH_MTU(Kind.COUNT),
    CLIENT_CPU_PERCENT(Unit.PERCENT),
    SERVER_CPU_PERCENT(Unit.PERCENT),
    LIMITED_BY(Kind.TEXT),
    LIMIT_EVIDENCE(Kind.TEXT),
    CLIENT_RANK(Kind.COUNT),
    SERVER_RANK(Kind.COUNT),
    OUTLIER(Kind.TEXT),
    ALONE_FIGURE(Kind.DECIMAL),
    FAIRNESS(Kind.DECIMAL),
    CONNECTIONS(Kind.COUNT),
    CONNECTION_MIN_PERCENT(Unit.PERCENT),
    CONNECTION_MAX_PERCENT(Unit.PERCENT),
    TLS(Kind.TEXT),
    VERDICT(Kind.TEXT),
    MISSED(Kind.TEXT),
    STARTED_AT(Kind.TEXT),
    PARTIAL(Kind.TEXT),
    ATTEMPTS(Kind.COUNT),
    CORE_DISTANCE_NS(Kind.COUNT),
    DISTURBED(Kind.TEXT),
    TIMING(Kind.TEXT),
    P50_CI95_US(Unit.MICROSECONDS),
    P99_CI95_US(Unit.MICROSECONDS),
    SIZE_MIX(Kind.TEXT),
    BUFFERS(Kind.COUNT);

    /** The type of a column's values: String, Long or Double. */
    public enum Kind {
        TEXT,
        COUNT,
        DECIMAL
    }

    private enum Unit {
        NONE(""),
        MICROSECONDS("us"),
        PERCENT("%"),
        MIB_S("MiB/s"),
        MBIT_S("Mbit/s"),
        MSG_S("msg/s");

        private final String symbol;

        Unit(String symbol) {
            this.symbol = symbol;
        }
    }

    private final Kind kind;
    private final Unit unit;
    private final String key = Names.of(this);

    Column(Kind kind) {
        this.kind = kind;
        unit = Unit.NONE;
    }

    Column(Unit unit) {
        kind = Kind.DECIMAL;
        this.unit = unit;
    }

    public static Column parseNumeric(String key) {
        Column column = Names.parse("result column", key, values());
        if (column.kind == Kind.TEXT) {
            throw new InputException("the column " + column.key + " is not a number");
        }
        return column;
    }

    public Kind kind() {
        return kind;
    }

    public String key() {
        return key;
    }

    /** True only for the gap between device events, which is negative if they overlap. */
    public boolean mayBeNegative() {
        return this == GAP_MEAN_US;
    }

    public boolean higherIsBetter() {
        return unit == Unit.MIB_S
                || unit == Unit.MBIT_S
                || unit == Unit.MSG_S
                || List.of(ITERATIONS, SENT, RECEIVED, FAIRNESS, CONNECTION_MIN_PERCENT, CWND_BYTES, PATH_MTU)
                        .contains(this);
    }

    /** Returns the unit symbol for display, or an empty string if there is none. */
    public String unit() {
        return unit.symbol;
    }
}
