package perftest.platform.jvm;

import java.io.File;
import java.lang.management.CompilationMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Probe;
import perftest.platform.linux.ProcFiles;
import perftest.text.Units;

/** Reads JIT compiler and garbage collector activity. */
public final class JvmProbe implements Probe {
    private static final int MAX_WAIT_MS = 200;

    private static final @Nullable CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();

    /** ZGC and Shenandoah list their concurrent cycles as additional collectors. */
    private static final List<GarbageCollectorMXBean> PAUSING_COLLECTORS =
            ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .filter(collector -> !collector.getName().endsWith("Cycles"))
                    .toList();

    private static final List<String> COMPILER_TASKS = Stream.ofNullable(new File("/proc/self/task").listFiles())
            .flatMap(Stream::of)
            .map(File::toString)
            .filter(task -> ProcFiles.read(task + "/comm").contains("Compiler"))
            .toList();

    @Override
    public void open(ObjLongConsumer<Metric> sink, boolean measured) {
        HeapCollector.collectIfNearlyFull();
        read(sink);
    }

    @Override
    public void read(ObjLongConsumer<Metric> sink) {
        sink.accept(Metric.COMPILING, isCompiling() ? 1 : 0);
        sink.accept(Metric.COMPILE_MS, COMPILER == null ? Metrics.ABSENT : COMPILER.getTotalCompilationTime());
        sink.accept(Metric.GC_MS, sum(GarbageCollectorMXBean::getCollectionTime));
        sink.accept(Metric.GC_PAUSES, sum(GarbageCollectorMXBean::getCollectionCount));
    }

    /** The total compile time grows only when a compilation ends, so this checks for a runnable compiler thread. */
    private static boolean isCompiling() {
        for (String task : COMPILER_TASKS) {
            if (ProcFiles.readStatField(task, 3).equals("R")) {
                return true;
            }
        }
        return false;
    }

    /** Waits up to {@link #MAX_WAIT_MS} for the compiler threads to become idle. */
    public static void awaitCompilers() {
        for (int waitedMs = 0; waitedMs < MAX_WAIT_MS && isCompiling(); waitedMs++) {
            LockSupport.parkNanos(Units.MILLISECOND_NS);
        }
    }

    private static long sum(ToLongFunction<GarbageCollectorMXBean> getter) {
        long sum = 0;
        for (GarbageCollectorMXBean collector : PAUSING_COLLECTORS) {
            sum += getter.applyAsLong(collector);
        }
        return sum;
    }
}
