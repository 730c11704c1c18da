package perftest.engine;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import perftest.result.RunContext;
import perftest.text.Units;

/** The state of one round that its workers share with the thread that controls them. */
final class RoundControl {
    /** A paced schedule starts this far ahead, so that every worker has left the start barrier by then. */
    private static final long SCHEDULE_LEAD_NS = 200_000;

    /** Only the controlling thread changes the phase, and only in this order. */
    enum Phase {
        /** The round is not planned yet. Any workers send unmeasured traffic. */
        RAMP_UP,
        /** The workers open their probes, and wait at the start barrier unless they continue from a ramp-up. */
        OPEN,
        /** The workers pass the start barrier, and iterate until the round is complete. */
        MEASURE,
        /** The workers of a round that has no limit of its own stop sending. */
        DRAIN
    }

    final IntervalClock intervals = new IntervalClock();

    private final RunContext context;
    private final int workerCount;
    private final Mailbox mailbox;
    private final Consumer<SamplePublisher.Batch> sampleSink;
    private final AtomicInteger readyCount = new AtomicInteger();
    private final AtomicInteger finishedSenderCount = new AtomicInteger();
    private volatile Phase phase = Phase.RAMP_UP;
    private volatile @Nullable Round round;

    // The last worker to become ready writes these.
    private volatile long startEpochMs;
    private volatile long originNs;
    private volatile boolean barrierReleased;

    private volatile long sendingNs = Units.UNLIMITED;

    /**
     * @param mailbox is woken when the workers change a condition that the controlling thread waits for
     * @param sampleSink is called on the workers' threads, and must not block
     */
    RoundControl(RunContext context, int workerCount, Mailbox mailbox, Consumer<SamplePublisher.Batch> sampleSink) {
        this.context = context;
        this.workerCount = workerCount;
        this.mailbox = mailbox;
        this.sampleSink = sampleSink;
    }

    void open(Round planned) {
        round = planned;
        phase = Phase.OPEN;
    }

    void advanceTo(Phase next) {
        phase = next;
    }

    boolean hasReached(Phase expected) {
        return phase.ordinal() >= expected.ordinal();
    }

    /** Available from {@link Phase#OPEN}. */
    Round getRound() {
        return requireNonNull(round);
    }

    boolean isStopRequested() {
        return context.isStopRequested();
    }

    boolean areAllWorkersReady() {
        return readyCount.get() == workerCount;
    }

    boolean hasAnySenderFinished() {
        return finishedSenderCount.get() > 0;
    }

    /** Returns when the last worker left the start barrier, or opened its probes if it does not wait there. */
    long getStartEpochMs() {
        return startEpochMs;
    }

    /** Returns the time from the start to the last worker's last send; unlimited while any worker sends. */
    long getSendingNs() {
        return sendingNs;
    }

    /** Called by each worker once its probes are open. Returns whether the caller was the last. */
    boolean signalReady() {
        boolean isLast = readyCount.incrementAndGet() == workerCount;
        if (isLast) {
            startEpochMs = System.currentTimeMillis();
            if (!hasReached(Phase.MEASURE)) {
                mailbox.wake();
            }
        }
        return isLast;
    }

    /** Signals readiness and waits at the start barrier. Returns the origin of a paced round's schedule. */
    long awaitStart(Worker worker) {
        boolean isLast = signalReady();
        while (isLast ? !hasReached(Phase.MEASURE) : !barrierReleased) {
            worker.waitContext.throwIfAborted();
            Thread.yield();
        }
        if (isLast) {
            originNs = worker.flow.isPaced() ? worker.meter.readClock() + SCHEDULE_LEAD_NS : 0;
            startEpochMs = System.currentTimeMillis();
            barrierReleased = true;
        }
        return originNs;
    }

    /** Called by each worker after its last send. */
    void signalSendingFinished(long elapsedNs) {
        if (finishedSenderCount.incrementAndGet() == workerCount) {
            sendingNs = elapsedNs;
        }
        if (getRound().isWindow()) {
            mailbox.wake();
        }
    }

    void publishSamples(SamplePublisher.Batch batch) {
        sampleSink.accept(batch);
    }
}
