package perftest.measure;

import static perftest.measure.MergeRule.MAX;
import static perftest.measure.MergeRule.MIN;
import static perftest.measure.MergeRule.SUM;
import static perftest.measure.MetricKind.COUNTER;
import static perftest.measure.MetricKind.GAUGE;
import static perftest.measure.MetricKind.SAMPLED_GAUGE;
import static perftest.measure.MetricUnit.BYTES;
import static perftest.measure.MetricUnit.COUNT;
import static perftest.measure.MetricUnit.MICROSECONDS;
import static perftest.measure.MetricUnit.MILLISECONDS;
import static perftest.measure.MetricUnit.NANOSECONDS;
import static perftest.measure.MetricUnit.NONE;
import static perftest.measure.MetricUnit.PERCENT;

/** The key of a value that a {@link Probe} reads, with its kind, unit and merge rule. */
public enum Metric {
    COMPILE_MS(COUNTER, MILLISECONDS, SUM),
    GC_MS(COUNTER, MILLISECONDS, SUM),
    GC_PAUSES(COUNTER, COUNT, SUM),
    CPU_NS(COUNTER, NANOSECONDS, SUM),
    CONTEXT_SWITCHES(COUNTER, COUNT, SUM),
    PAGE_FAULTS(COUNTER, COUNT, SUM),
    ALLOCATED_BYTES(COUNTER, BYTES, SUM),
    INSTRUCTIONS(COUNTER, COUNT, SUM),
    CYCLES(COUNTER, COUNT, SUM),
    BRANCHES(COUNTER, COUNT, SUM),
    /** The time between the thread's two readings, which enclose a measurement window and its drain. */
    THREAD_NS(COUNTER, NANOSECONDS, SUM),
    /** The time that the thread waited for its peer, the path or its schedule, in a stream on a socket. */
    WAITED_NS(COUNTER, NANOSECONDS, SUM),
    /** The time that the thread was runnable but not running. */
    RUN_DELAY_NS(COUNTER, NANOSECONDS, SUM),
    /** The number of times that the thread was scheduled. */
    TIME_SLICES(COUNTER, COUNT, SUM),
    /** The steal time of the thread's CPU. */
    STEAL_NS(COUNTER, NANOSECONDS, SUM),
    /** The time for which the CPU quota throttled the process's cgroup. */
    THROTTLED_NS(COUNTER, NANOSECONDS, SUM),
    /** The errors that a datagram socket has ignored. */
    SOCKET_ERRORS(COUNTER, COUNT, SUM),
    /** 1 if the hardware counters exclude kernel mode. */
    USER_MODE_ONLY(GAUGE, NONE, MAX),
    /** The percentage of the measurement window in which a hardware counter was not running. */
    UNCOUNTED_PERCENT(GAUGE, PERCENT, MAX),
    /** The errno with which the kernel refused a hardware counter. */
    COUNTER_ERRNO(GAUGE, NONE, MAX),
    /** The longest time in which no datagram of the test arrived. */
    LONGEST_GAP_NS(GAUGE, NANOSECONDS, MAX),
    /** The time from the first datagram's arrival to the last one's. */
    ARRIVALS_NS(GAUGE, NANOSECONDS, MAX),
    /** For a responder thread with several connections: the total, minimum and maximum of their message counts. */
    CONNECTION_MESSAGES(COUNTER, COUNT, SUM),

    CONNECTION_MIN_MESSAGES(GAUGE, COUNT, MIN),
    CONNECTION_MAX_MESSAGES(GAUGE, COUNT, MAX),
    /** 1 while the JIT compiler has work. */
    COMPILING(GAUGE, NONE, MAX),
    /** The CPU that the thread is on. */
    CPU(GAUGE, NONE, MAX),

    /** The busy time of the host's CPUs, including interrupts, and the elapsed time per CPU in the same ticks. */
    HOST_BUSY_NS(COUNTER, NANOSECONDS, SUM),
    HOST_CLOCK_NS(COUNTER, NANOSECONDS, SUM),
    /** For a paced datagram stream: the sum of the differences between consecutive transit times, and their count. */
    JITTER_NS(COUNTER, NANOSECONDS, SUM),
    JITTER_SAMPLES(COUNTER, COUNT, SUM),
    /** The increase from the stream's first transit time to its last. */
    DELAY_GROWTH_NS(GAUGE, NANOSECONDS, MAX),
    /** The drops of a datagram socket, in units of one receive, which can hold several datagrams. */
    SOCKET_DROPS(COUNTER, COUNT, SUM),
    RECEIVES(COUNTER, COUNT, SUM),
    DATAGRAMS_RECEIVED(COUNTER, COUNT, SUM),
    /** The buffer overflow drops of all the host's datagram sockets, in the unit of {@link #SOCKET_DROPS}. */
    HOST_BUFFER_DROPS(COUNTER, COUNT, SUM),

    // TCP counters of a sender. It is busy while any data is unsent or unacknowledged.
    SENT_BYTES(COUNTER, BYTES, SUM),
    RETRANSMITTED_BYTES(COUNTER, BYTES, SUM),
    BUSY_US(COUNTER, MICROSECONDS, SUM),
    RECEIVE_WINDOW_LIMITED_US(COUNTER, MICROSECONDS, SUM),
    SEND_BUFFER_LIMITED_US(COUNTER, MICROSECONDS, SUM),
    MIN_RTT_US(GAUGE, MICROSECONDS, MIN),
    /** The data that the receiver has selectively acknowledged after a lost segment. */
    SACKED_BYTES(GAUGE, BYTES, MAX),

    // TCP gauges. SamplingProbe sums SAMPLES readings of each.
    SAMPLES(COUNTER, COUNT, SUM),
    RTT_US(SAMPLED_GAUGE, MICROSECONDS, SUM),
    CWND_BYTES(SAMPLED_GAUGE, BYTES, SUM),
    RECEIVE_WINDOW_BYTES(SAMPLED_GAUGE, BYTES, SUM),
    /** 1 while the socket has unsent data. */
    HAS_UNSENT(SAMPLED_GAUGE, NONE, SUM),
    /** 1 while the send buffer is full of sent but unacknowledged data. */
    SEND_BUFFER_FULL(SAMPLED_GAUGE, NONE, SUM),

    // Link metrics. Saved runs have them as facts, under these names.
    RETRANSMITS(COUNTER, COUNT, SUM),
    SNDBUF(GAUGE, BYTES, MIN),
    RCVBUF(GAUGE, BYTES, MIN),
    PATH_MTU(GAUGE, BYTES, MIN),
    /** The largest payload of an unfragmented datagram. */
    LARGEST_UNFRAGMENTED(GAUGE, BYTES, MIN),
    RING_BYTES(GAUGE, BYTES, MIN);

    final MetricKind kind;
    final MetricUnit unit;
    final MergeRule mergeRule;

    Metric(MetricKind kind, MetricUnit unit, MergeRule mergeRule) {
        this.kind = kind;
        this.unit = unit;
        this.mergeRule = mergeRule;
    }
}
