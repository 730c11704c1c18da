package perftest.platform.cpu;

import java.util.function.ObjLongConsumer;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Probe;
import perftest.platform.linux.ProcFiles;

/** Reads the calling thread's CPU, and the time that it loses to the scheduler, the hypervisor and a CPU quota. */
public final class SchedulerProbe implements Probe {
    private static final int STAT_PROCESSOR = 39;

    private final boolean readsHostMetrics;
    private boolean measured;
    private int startCpu;

    /** @param readsHostMetrics whether this thread also reads the metrics that all threads of its process share */
    public SchedulerProbe(boolean readsHostMetrics) {
        this.readsHostMetrics = readsHostMetrics;
    }

    @Override
    public void open(ObjLongConsumer<Metric> sink, boolean measured) {
        this.measured = measured;
        startCpu = readCpu(sink);
        readDelays(sink);
    }

    @Override
    public void read(ObjLongConsumer<Metric> sink) {
        readCpu(sink);
        readDelays(sink);
    }

    private static int readCpu(ObjLongConsumer<Metric> sink) {
        long cpu = ProcFiles.parseLeadingLong(
                ProcFiles.readStatField("/proc/thread-self", STAT_PROCESSOR), Metrics.ABSENT);
        sink.accept(Metric.CPU, cpu);
        return (int) cpu;
    }

    private void readDelays(ObjLongConsumer<Metric> sink) {
        if (!measured) {
            return;
        }
        String statistics = ProcFiles.read("/proc/thread-self/schedstat");
        sink.accept(Metric.RUN_DELAY_NS, ProcFiles.parseLeadingLong(ProcFiles.getWord(statistics, 1), Metrics.ABSENT));
        sink.accept(Metric.TIME_SLICES, ProcFiles.parseLeadingLong(ProcFiles.getWord(statistics, 2), Metrics.ABSENT));
        if (readsHostMetrics) {
            CpuTimes times = CpuTimes.read();
            sink.accept(Metric.HOST_CLOCK_NS, times.getClockNs());
            sink.accept(Metric.HOST_BUSY_NS, times.getBusyNs());
            sink.accept(Metric.STEAL_NS, times.getStealNs(startCpu));
            sink.accept(Metric.THROTTLED_NS, CpuQuota.CURRENT.readThrottledNs());
        }
    }
}
