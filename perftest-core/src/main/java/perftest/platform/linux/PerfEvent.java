package perftest.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import perftest.measure.Metrics;

/** A kernel performance counter for the thread that opens it (see perf_event_open(2)). */
public final class PerfEvent implements AutoCloseable {
    public static final int HARDWARE = 0;

    private static final int ATTRIBUTES_BYTES = 64;
    private static final long READ_TIMES_ENABLED_AND_RUNNING = 3;
    private static final long EXCLUDE_KERNEL_AND_HYPERVISOR = 1 << 5 | 1 << 6;
    private static final long CLOSE_ON_EXEC = 8;

    private final int descriptor;
    private final boolean userModeOnly;
    private final long[] startValues = new long[3];
    private final long[] values = new long[3];
    private final MemorySegment readBuffer = Arena.ofAuto().allocate(JAVA_LONG, 3);
    private int uncountedPercent;

    /** Includes kernel mode if permitted. A counter that cannot be opened reads as absent. */
    public PerfEvent(int type, long event) {
        int allModes = open(type, event, 0);
        descriptor = allModes >= 0 ? allModes : open(type, event, EXCLUDE_KERNEL_AND_HYPERVISOR);
        userModeOnly = allModes < 0 && descriptor >= 0;
    }

    private static int open(int type, long event, long flags) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(ATTRIBUTES_BYTES, Long.BYTES);
            attributes.set(JAVA_INT, 0, type);
            attributes.set(JAVA_INT, 4, ATTRIBUTES_BYTES);
            attributes.set(JAVA_LONG, 8, event);
            attributes.set(JAVA_LONG, 32, READ_TIMES_ENABLED_AND_RUNNING);
            attributes.set(JAVA_LONG, 40, flags);
            return (int) LibC.syscall(LibC.PERF_EVENT_OPEN, attributes.address(), 0, -1, -1, CLOSE_ON_EXEC);
        }
    }

    boolean isUserModeOnly() {
        return userModeOnly;
    }

    /** Returns the errno of perf_event_open, or 0 if it succeeded. */
    int getErrno() {
        return Math.max(0, -descriptor);
    }

    public void restart() {
        readInto(startValues);
    }

    /** Returns the count since {@link #restart}. */
    public long read() {
        if (!readInto(values)) {
            return Metrics.ABSENT;
        }
        long enabledNs = values[1] - startValues[1];
        long runningNs = values[2] - startValues[2];
        uncountedPercent = (int) Math.round(100.0 * (enabledNs - runningNs) / Math.max(1, enabledNs));
        return scaleCount(values[0] - startValues[0], enabledNs, runningNs);
    }

    /** Extrapolates {@code count} over the time when the counter was multiplexed out, or the thread ran on another core type. */
    public static long scaleCount(long count, long enabledNs, long runningNs) {
        return runningNs == 0 ? Metrics.ABSENT : Math.round((double) count * enabledNs / runningNs);
    }

    /** Returns the percentage of time that the last {@link #read} extrapolated. */
    int getUncountedPercent() {
        return uncountedPercent;
    }

    /** Reads the count, the time enabled and the time running. */
    private boolean readInto(long[] target) {
        long bytes = readBuffer.byteSize();
        if (descriptor < 0 || LibC.syscall(LibC.READ, descriptor, readBuffer.address(), bytes, 0, 0) != bytes) {
            return false;
        }
        MemorySegment.copy(readBuffer, JAVA_LONG, 0, target, 0, target.length);
        return true;
    }

    @Override
    public void close() {
        if (descriptor >= 0) {
            LibC.close(descriptor);
        }
    }
}
