package perftest.transport;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.DaemonThreads;
import perftest.spec.Failure;
import perftest.text.Names;
import perftest.text.Units;

/**
 * The thread of a worker that calls a plug-in's transceiver or memory, and that makes every such call. If a call outlasts the
 * timeout, the thread is abandoned with the memory that it uses, because it may be uninterruptible.
 */
public final class PluginThread implements AutoCloseable {
    /** The methods of a plug-in. */
    public enum Call {
        OPEN,
        SEND,
        FLUSH,
        RECEIVE,
        CLOSE,
        /** Any method of a memory provider. */
        MEMORY
    }

    private static final int CALL_BITS = 3;
    private static final long ABANDONED = -1;
    private static final int CHECKS_PER_TIMEOUT = 8;

    private final String transportName;
    private final long timeoutNs;
    private final ExecutorService executor;
    private final Thread monitor;
    private final Queue<Consumer<Failure>> hangHandlers = new ConcurrentLinkedQueue<>();

    /** A sequence number and the ordinal of the call in progress; 0 between calls. */
    private final AtomicLong currentCall = new AtomicLong();

    private volatile String memoryName = "";
    private long callCount;
    private @Nullable Failure hang;

    public PluginThread(String transportName, ThreadFactory threadFactory, long timeoutNs) {
        this.transportName = transportName;
        this.timeoutNs = timeoutNs;
        executor = Executors.newSingleThreadExecutor(threadFactory);
        monitor = DaemonThreads.start("perftest-plugin-monitor", this::monitorCalls);
    }

    /** Queues a task. If the thread is abandoned before the task ends, another thread calls {@code onHang}. */
    public synchronized void execute(Runnable task, Consumer<Failure> onHang) {
        if (hang != null) {
            onHang.accept(hang);
            return;
        }
        hangHandlers.add(onHang);
        executor.execute(() -> {
            try {
                task.run();
            } finally {
                hangHandlers.remove(onHang);
            }
        });
    }

    /** Only the thread itself calls this, before each call into the plug-in. */
    public void enter(Call call) {
        currentCall.setOpaque(++callCount << CALL_BITS | call.ordinal());
    }

    public void exit() {
        currentCall.setOpaque(0);
    }

    public void enterMemoryProvider(String name) {
        memoryName = name;
        enter(Call.MEMORY);
    }

    /** Never returns if the thread was abandoned during the call, because its link's mappings and sockets are then closed. */
    public void exitMemoryProvider() {
        if (currentCall.getAndSet(0) == ABANDONED) {
            new Semaphore(0).acquireUninterruptibly();
        }
    }

    public Failure createFailure(Call call, Throwable cause) {
        return new Failure("plug-in transport " + transportName + " failed in " + Names.of(call), cause);
    }

    /** It counts checks instead of reading a clock, so that time for which the process is suspended does not count. */
    private void monitorCalls() {
        long call = 0;
        try {
            for (int unchangedCount = 0;
                    unchangedCount < CHECKS_PER_TIMEOUT || !currentCall.compareAndSet(call, ABANDONED); ) {
                Thread.sleep(Duration.ofNanos(timeoutNs / CHECKS_PER_TIMEOUT));
                long previous = call;
                call = currentCall.getOpaque();
                unchangedCount = call != 0 && call == previous ? unchangedCount + 1 : 0;
            }
        } catch (InterruptedException closed) {
            return;
        }
        Call method = Call.values()[(int) (call & ((1 << CALL_BITS) - 1))];
        Failure failure = new Failure((method == Call.MEMORY
                        ? "memory provider " + memoryName + " did not return"
                        : "plug-in transport " + transportName + " did not return from " + Names.of(method))
                + " within " + Units.formatDuration(timeoutNs));
        synchronized (this) {
            hang = failure;
        }
        hangHandlers.forEach(handler -> handler.accept(failure));
        executor.shutdownNow();
    }

    @Override
    public void close() {
        monitor.interrupt();
        executor.shutdown();
    }
}
