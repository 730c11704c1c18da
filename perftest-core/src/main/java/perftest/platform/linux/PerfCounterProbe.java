package perftest.platform.linux;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;
import perftest.measure.Metric;
import perftest.measure.Probe;

/** Reads the {@code --counters} metrics of the thread that creates it. */
public final class PerfCounterProbe implements Probe {
    /** The number of file descriptors that a probe opens. */
    public static final int DESCRIPTORS = 3;

    private static final int RUSAGE_THREAD = 1;
    private static final int RUSAGE_WORDS = 18;
    private static final int MINOR_FAULTS = 8;
    private static final int VOLUNTARY_SWITCHES = 16;

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final Map<Metric, PerfEvent> hardware = new EnumMap<>(Metric.class);
    private final MemorySegment rusage = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, RUSAGE_WORDS);

    public PerfCounterProbe() {
        LibC.requireSupportedArchitecture("--counters");
        hardware.put(Metric.CYCLES, new PerfEvent(PerfEvent.HARDWARE, 0));
        hardware.put(Metric.INSTRUCTIONS, new PerfEvent(PerfEvent.HARDWARE, 1));
        hardware.put(Metric.BRANCHES, new PerfEvent(PerfEvent.HARDWARE, 4));
    }

    @Override
    public void open(ObjLongConsumer<Metric> sink, boolean measured) {
        readSoftware(sink);
        hardware.forEach((metric, event) -> {
            event.restart();
            sink.accept(metric, 0);
        });
    }

    @Override
    public void read(ObjLongConsumer<Metric> sink) {
        hardware.forEach((metric, event) -> sink.accept(metric, event.read()));
        readSoftware(sink);
        sink.accept(Metric.USER_MODE_ONLY, getMaximum(event -> event.isUserModeOnly() ? 1 : 0));
        sink.accept(Metric.UNCOUNTED_PERCENT, getMaximum(PerfEvent::getUncountedPercent));
        sink.accept(Metric.COUNTER_ERRNO, getMaximum(PerfEvent::getErrno));
    }

    private long getMaximum(ToLongFunction<PerfEvent> getter) {
        return hardware.values().stream().mapToLong(getter).max().orElseThrow();
    }

    private void readSoftware(ObjLongConsumer<Metric> sink) {
        sink.accept(Metric.ALLOCATED_BYTES, threads.getCurrentThreadAllocatedBytes());
        sink.accept(Metric.CPU_NS, threads.getCurrentThreadCpuTime());
        if (LibC.syscall(LibC.GETRUSAGE, RUSAGE_THREAD, rusage.address(), 0, 0, 0) == 0) {
            sink.accept(Metric.PAGE_FAULTS, sumAdjacentFields(MINOR_FAULTS));
            sink.accept(Metric.CONTEXT_SWITCHES, sumAdjacentFields(VOLUNTARY_SWITCHES));
        }
    }

    private long sumAdjacentFields(int firstIndex) {
        return rusage.getAtIndex(ValueLayout.JAVA_LONG, firstIndex)
                + rusage.getAtIndex(ValueLayout.JAVA_LONG, firstIndex + 1L);
    }

    @Override
    public void close() {
        hardware.values().forEach(PerfEvent::close);
    }
}
