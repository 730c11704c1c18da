package perftest.platform.cpu;

import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import perftest.platform.jvm.DaemonThreads;
import perftest.spec.Failure;

/** Measures the cache-line transfer time between two CPUs. A hypervisor can change it at any time by moving a vCPU. */
public final class CoreLatencyProbe {
    private static final int ROUND_TRIPS = 100;
    private static final int BATCHES = 5;

    /** A longer measurement means that one of the CPUs is busy. */
    private static final long TIMEOUT_MS = 50;

    /** Spinning before the other thread has migrated could delay that thread by a time slice. */
    private final Phaser pinned = new Phaser(2);

    private final CompletableFuture<Long> latencyNs = new CompletableFuture<>();
    private volatile int sharedFlag;
    private volatile boolean stopped;

    private CoreLatencyProbe() {}

    /** Returns the one-way latency in nanoseconds, or empty if either CPU is busy or pinning fails. */
    public static OptionalLong measureLatencyNs(CpuList first, CpuList second) {
        CoreLatencyProbe probe = new CoreLatencyProbe();
        try {
            probe.startPinned(second, probe::echoFlag);
            probe.startPinned(first, () -> probe.latencyNs.complete(probe.measureRoundTrips()));
            return OptionalLong.of(probe.latencyNs.get(TIMEOUT_MS, TimeUnit.MILLISECONDS));
        } catch (Failure | ExecutionException | TimeoutException e) {
            return OptionalLong.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return OptionalLong.empty();
        } finally {
            probe.stopped = true;
            probe.pinned.forceTermination();
        }
    }

    private void startPinned(CpuList cpus, Runnable task) {
        DaemonThreads.start("perftest-core-latency", () -> {
            try {
                cpus.pin(0);
                pinned.arriveAndAwaitAdvance();
                task.run();
            } catch (Failure e) {
                latencyNs.completeExceptionally(e);
            }
        });
    }

    private long measureRoundTrips() {
        long minBatchNs = Long.MAX_VALUE;
        for (int batch = 0; batch < BATCHES; batch++) {
            long startNs = System.nanoTime();
            for (int trip = 0; trip < ROUND_TRIPS; trip++) {
                sharedFlag = 1;
                while (sharedFlag == 1 && !stopped) {}
            }
            minBatchNs = Math.min(minBatchNs, System.nanoTime() - startNs);
        }
        return minBatchNs / (2 * ROUND_TRIPS);
    }

    private void echoFlag() {
        while (!stopped) {
            if (sharedFlag == 1) {
                sharedFlag = 0;
            }
        }
    }
}
