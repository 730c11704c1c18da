package perftest.workload.hot;

import perftest.platform.jvm.hot.JitConstants;
import perftest.text.Units;
import perftest.transport.WaitContext;
import perftest.workload.DueTimes;
import perftest.workload.Meter;

/** Sends requests as they become due, regardless of outstanding replies. */
final class RequestSchedule {
    /** A loop that sends on this schedule. A specialized copy of the code has one implementation, so the calls are inlined. */
    interface Requester {
        /** Handles available replies. Returns true to be called again before the next request. */
        boolean pollReplies();

        /** Sends the next request, or returns false if no connection is idle. */
        boolean trySend(long dueNs);

        /** Spins once, or blocks for up to {@code maxSleepMs}. */
        void idle(long spins, int maxSleepMs);
    }

    private final Operation operation;
    private final Meter meter;
    private DueTimes sendTimes = DueTimes.UNPACED;
    private DueTimes answeredTimes = DueTimes.UNPACED;
    private long firstNumber;

    RequestSchedule(Operation operation, Meter meter) {
        this.operation = operation;
        this.meter = meter;
    }

    void start(DueTimes dueTimes) {
        sendTimes = dueTimes;
        answeredTimes = dueTimes.copy();
        firstNumber = operation.sent;
    }

    boolean isPaced() {
        return sendTimes.isPaced();
    }

    /** Returns when the request with this sequence number, which has been answered, was due. */
    long getAnsweredDueNs(long number) {
        return answeredTimes.getDueNs(number - firstNumber);
    }

    /** Sends up to {@code count} requests as they become due, for at most {@link MessageLoop#MAX_CALL_NS}. */
    void run(Requester requester, int count) {
        long endNumber = operation.sent + count;
        long dueNs = sendTimes.getDueNs(operation.sent - firstNumber);
        long returnAtNs = meter.nowNs + MessageLoop.MAX_CALL_NS;
        for (long spins = 0; operation.sent < endNumber && meter.nowNs < returnAtNs; spins++) {
            // Replies have priority, since time in a buffer during our sends would count as latency.
            if (requester.pollReplies()) {
                spins = 0;
                continue;
            }
            meter.lap();

            if (dueNs > meter.nowNs) {
                requester.idle(spins, getSleepMs(dueNs - meter.nowNs));
            } else if (requester.trySend(dueNs)) {
                dueNs = sendTimes.getDueNs(operation.sent - firstNumber);
                spins = 0;
            } else {
                requester.idle(spins, MessageLoop.MAX_SLEEP_MS);
            }
        }
    }

    /** Returns how long a wait of {@code remainingNs} may block. A sleep can overrun, so the last millisecond is spun. */
    static int getSleepMs(long remainingNs) {
        return JitConstants.SLEEPS ? Math.clamp(remainingNs / Units.MILLISECOND_NS - 1, 0, WaitContext.SLEEP_MS) : 0;
    }
}
