package perftest.workload.hot;

import perftest.plan.FlowPlan;
import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.WaitContext;
import perftest.transport.hot.BufferedLink;
import perftest.workload.FlowRoutes;
import perftest.workload.LoopSetup;

/** Sends a window at a time, and reads the clock once per group. It waits for the peer only at {@code maxInFlight}. */
class StreamLoop extends MessageLoop {
    private final int window;
    private final int groupSize;
    private final int maxInFlight;

    StreamLoop(LoopSetup setup, BufferedLink link) {
        super(setup, link);
        FlowPlan flow = setup.flow();
        groupSize = FlowRoutes.getGroupSize(flow, setup.route());
        window = flow.window();
        maxInFlight = JitConstants.HAS_REPLIES ? flow.window() : FlowRoutes.getMaxUnacknowledged(flow, setup.route());
        if (JitConstants.HAS_REPLIES) {
            setup.waitContext().setDrainCallback(this::pollMessage);
        }
    }

    @Override
    public void run(int count) {
        for (int remaining = count; remaining > 0; remaining -= groupSize) {
            int messageCount = Math.min(remaining, groupSize);
            if (JitConstants.GROUPS_WINDOWS) {
                for (int unsent = messageCount; unsent > 0; unsent -= window) {
                    sendWindow(Math.min(unsent, window));
                }
            } else {
                sendWindow(messageCount);
            }
            meter.recordGroup(meter.lap(), messageCount);
        }
    }

    private void sendWindow(int messageCount) {
        if (!JitConstants.HAS_REPLIES && !JitConstants.ACKNOWLEDGED) {
            operation.send(messageCount);
        } else {
            sendWithinLimit(messageCount);
        }
        link.flush();
    }

    private void sendWithinLimit(int messageCount) {
        for (int remaining = messageCount; remaining > 0; ) {
            if (getCredit() <= 0) {
                link.flush();
                awaitCredit();
            }
            int batchSize = (int) Math.min(remaining, getCredit());
            operation.send(batchSize);
            remaining -= batchSize;
        }
    }

    private long getCredit() {
        return maxInFlight - (operation.sent - (JitConstants.HAS_REPLIES ? operation.received : acknowledged));
    }

    private void awaitCredit() {
        long deadlineNs = JitConstants.LOSSY ? meter.readClock() + meter.lossTimeoutNs : 0;
        for (long spins = 0; getCredit() <= 0; spins++) {
            if (pollMessage()) {
                // Draining the available replies lets the next requests share a write.
                while (getCredit() < maxInFlight / 2 && pollMessage()) {}
            } else if (JitConstants.LOSSY && meter.readClock() > deadlineNs) {
                acknowledged = operation.sent;
            } else {
                link.idle(spins, WaitContext.SLEEP_MS);
            }
        }
    }
}
