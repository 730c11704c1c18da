package perftest.cli.console;

import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import perftest.measure.Clock;
import perftest.measure.Deadline;
import perftest.text.Units;

/** Turns SIGINT, SIGTERM and SIGHUP into a stop request, and delays the JVM's exit until the results are written. */
public final class SignalHandler implements BooleanSupplier {
    /** The timeout for a test to stop gracefully. */
    private static final long GRACEFUL_STOP_TIMEOUT_NS = 5 * Units.SECOND_NS;

    /** The timeout for writing the results afterwards. The sum is under Docker's 10 s grace period. */
    private static final long WRITE_TIMEOUT_NS = 3 * Units.SECOND_NS;

    /** The timeout for a child's reply to a stop request: its graceful stop, and part of the write timeout. */
    public static final long CHILD_STOP_TIMEOUT_NS = GRACEFUL_STOP_TIMEOUT_NS + Units.SECOND_NS;

    private final Clock clock;
    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile @Nullable StopActions stopActions;
    private volatile boolean stopRequested;
    private volatile boolean signalled;

    private record StopActions(Runnable gracefulStop, Runnable forcedStop) {}

    public SignalHandler(Clock clock) {
        this.clock = clock;
    }

    /**
     * Makes a signal wait for {@link #finish} before the JVM exits.
     *
     * @param gracefulStop runs when the signal arrives
     * @param forcedStop runs if the graceful stop times out
     */
    public void setStopActions(Runnable gracefulStop, Runnable forcedStop) {
        stopActions = new StopActions(gracefulStop, forcedStop);
    }

    /** The JVM's shutdown hook. */
    public void onSignal() {
        signalled = finished.getCount() > 0;
        stop();
    }

    /** Requests the stop, and returns whether {@link #finish} was called before the timeout. */
    public boolean stop() {
        StopActions actions = stopActions;
        if (actions == null || finished.getCount() == 0) {
            return true;
        }
        requestStop();
        actions.gracefulStop.run();
        try {
            if (!Deadline.after(clock, GRACEFUL_STOP_TIMEOUT_NS).await(finished)) {
                actions.forcedStop.run();
            }
            return Deadline.after(clock, WRITE_TIMEOUT_NS).await(finished);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    public void requestStop() {
        stopRequested = true;
    }

    @Override
    public boolean getAsBoolean() {
        return stopRequested;
    }

    public void finish() {
        finished.countDown();
    }

    /** If true, the JVM is already exiting with the signal's exit code. */
    public boolean wasSignalled() {
        return signalled;
    }
}
