package perftest.platform.jvm;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import javax.management.NotificationEmitter;
import org.jspecify.annotations.Nullable;
import perftest.text.Units;

/** Triggers garbage collections for the command-line program. A library user's heap is not managed. */
public final class HeapCollector {
    private static final long HEADROOM_BYTES = 4 * Units.MIB;
    private static final long MIN_THRESHOLD_BYTES = 24 * Units.MIB;

    private static @Nullable MemoryPoolMXBean eden;
    private static @Nullable MemoryPoolMXBean tenured;

    private HeapCollector() {}

    /**
     * Enables a collection each time the old generation doubles; only for a program that owns its JVM. The serial collector would
     * otherwise wait until the heap reaches its maximum size.
     */
    public static synchronized void enable() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().contains("Eden")) {
                eden = pool;
            } else if (pool.getName().equals("Tenured Gen")) {
                tenured = pool;
                ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
                        .addNotificationListener((_, _) -> collectIfDoubled(), null, null);
                setThreshold(pool);
            }
        }
    }

    /** Collects if either generation is so full that a small allocation could trigger a collection during measurement. */
    static synchronized void collectIfNearlyFull() {
        MemoryUsage young = eden == null ? null : eden.getUsage();
        if (isNearThreshold(HEADROOM_BYTES)
                || (young != null && young.getMax() > 0 && young.getCommitted() - young.getUsed() < HEADROOM_BYTES)) {
            collect();
        }
    }

    private static synchronized void collectIfDoubled() {
        if (isNearThreshold(0)) {
            collect();
        }
    }

    /** Returns whether the old generation is within {@code bytes} of its threshold. */
    private static boolean isNearThreshold(long bytes) {
        return tenured != null && tenured.getUsage().getUsed() + bytes >= tenured.getUsageThreshold();
    }

    public static synchronized void collect() {
        System.gc();
        if (tenured != null) {
            setThreshold(tenured);
        }
    }

    /** The JVM rejects a threshold above the pool's maximum, at which it collects anyway. */
    private static void setThreshold(MemoryPoolMXBean pool) {
        MemoryUsage usage = pool.getUsage();
        pool.setUsageThreshold(Math.min(usage.getMax(), Math.max(MIN_THRESHOLD_BYTES, 2 * usage.getUsed())));
    }
}
