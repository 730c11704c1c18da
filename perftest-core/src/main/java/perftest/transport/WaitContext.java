package perftest.transport;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;

/**
 * One thread's wait state. Other threads call {@link #abort} to stop it, and read {@link #getInputWaitCount} to detect a stall. A
 * waiting thread calls in only about every 10 microseconds, so the checks do not slow the measured loop.
 */
public final class WaitContext {
    /** The maximum sleep, after which a thread checks for an abort and reports that it is still waiting. */
    public static final int SLEEP_MS = 10;

    private final boolean cpuOversubscribed;
    private final LongSupplier clock;
    private final AtomicLong inputWaitCount = new AtomicLong();
    private volatile @Nullable Failure abort;
    private @Nullable BooleanSupplier drainCallback;
    private Runnable waitListener = () -> {};
    private long lastCheckNs;
    private long waitedNs;

    /** @param cpuOversubscribed whether busy threads outnumber the CPUs, so that spinning would delay the peer */
    public WaitContext(boolean cpuOversubscribed, LongSupplier clock) {
        this.clock = clock;

        this.cpuOversubscribed = cpuOversubscribed;
    }

    public boolean isCpuOversubscribed() {
        return cpuOversubscribed;
    }

    /** Records that the thread is waiting, and throws if it was aborted. */
    public void check(boolean forInput) {
        if (forInput) {
            inputWaitCount.lazySet(inputWaitCount.getPlain() + 1);
        }
        waitListener.run();
        throwIfAborted();
    }

    /** Sets the callback that {@link #check} runs on the waiting thread. */
    public void setWaitListener(Runnable listener) {
        waitListener = listener;
    }

    /** @param isSameWait whether the thread has only waited since the last call */
    public void recordWaitTime(boolean isSameWait) {
        long nowNs = clock.getAsLong();
        waitedNs += isSameWait ? nowNs - lastCheckNs : 0;
        lastCheckNs = nowNs;
    }

    public long nanoTime() {
        return clock.getAsLong();
    }

    /** Returns the total time recorded by {@link #recordWaitTime}. Only the owning thread may call it. */
    public long getWaitedNs() {
        return waitedNs;
    }

    public void throwIfAborted() {
        Failure failure = abort;
        if (failure != null) {
            throw failure;
        }
    }

    public void abort(Failure failure) {
        abort = failure;
    }

    /** Returns a counter that increases while the thread waits for input. */
    public long getInputWaitCount() {
        return inputWaitCount.get();
    }

    /** Sets the callback with which a blocked sender receives replies, which prevents a deadlock between two senders. */
    public void setDrainCallback(BooleanSupplier receiveOne) {
        drainCallback = receiveOne;
    }

    public @Nullable BooleanSupplier getDrainCallback() {
        return drainCallback;
    }
}
