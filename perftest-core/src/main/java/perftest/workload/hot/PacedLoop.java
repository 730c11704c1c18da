package perftest.workload.hot;

import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.Failure;
import perftest.transport.WaitContext;
import perftest.transport.hot.BufferedLink;
import perftest.workload.DueTimes;
import perftest.workload.LoopSetup;

/**
 * Sends on a fixed schedule, regardless of outstanding replies, and times each request from its due time. This avoids
 * coordinated omission: a stall affects every request that queued behind it.
 */
final class PacedLoop extends MessageLoop implements RequestSchedule.Requester {
    private final RequestSchedule schedule = new RequestSchedule(operation, meter);

    PacedLoop(LoopSetup setup, BufferedLink link) {
        super(setup, link);
        setup.waitContext().setDrainCallback(this::pollMessage);
    }

    @Override
    public void start(DueTimes dueTimes) {
        schedule.start(dueTimes);
        expireBefore(operation.sent);
    }

    @Override
    public void run(int count) {
        schedule.run(this, count);
    }

    @Override
    public boolean pollReplies() {
        boolean handled = pollMessage();
        if (handled && acknowledge()) {
            link.flush();
        }
        return handled;
    }

    @Override
    public boolean trySend(long dueNs) {
        operation.send();
        link.flush();
        return true;
    }

    @Override
    public void idle(long spins, int maxSleepMs) {
        link.idle(spins, maxSleepMs);
    }

    @Override
    public boolean pollMessage() {
        long received = operation.received;
        boolean handled = super.pollMessage();
        if (operation.received != received) {
            if (operation.lastNumber >= operation.sent) {
                throw new Failure("received a reply without a matching request");
            }
            meter.recordSince(schedule.getAnsweredDueNs(operation.lastNumber));
            if (JitConstants.LOSSY) {
                meter.gaps.recordArrival(meter.nowNs);
            }
        }
        return handled;
    }

    @Override
    public void finish() {
        for (long spins = 0; operation.lastNumber + 1 < operation.sent; spins++) {
            if (!pollMessage()) {
                if (JitConstants.LOSSY && meter.readClock() - meter.nowNs > meter.lossTimeoutNs) {
                    break;
                }
                link.idle(spins, WaitContext.SLEEP_MS);
            }
        }
        expireBefore(operation.sent);
    }
}
