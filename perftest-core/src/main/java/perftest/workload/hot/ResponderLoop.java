package perftest.workload.hot;

import perftest.plan.FlowPlan;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.TrafficPattern;
import perftest.transport.hot.BufferedLink;
import perftest.workload.LoopSetup;

/** The responder of a single-link test: receives, and replies if the test has replies. */
final class ResponderLoop extends MessageLoop {

    private final int window;
    /** Whether a reply is a synchronous send, which must be acknowledged before the next one starts. */
    private final boolean awaitsAcknowledgement;

    private long replyCount;
    private long timestampedCount;
    private int unflushedCount;

    ResponderLoop(LoopSetup setup, BufferedLink link) {
        super(setup, link);
        FlowPlan flow = setup.flow();

        // Flushing at half the window lets the initiator send more requests during the remaining replies.
        window = flow.pattern() == TrafficPattern.STREAM ? (flow.window() + 1) / 2 : 1;
        awaitsAcknowledgement = !flow.isPaced();
    }

    @Override
    public void run(int count) {
        controlReceived = false;
        for (int i = 0; i < count && !controlReceived; i++) {
            if (JitConstants.HAS_REPLIES && unflushedCount > 0 && !link.hasHeader() && !link.fetchHeader()) {
                flush();
            }
            await();
            // Datagrams from one system call share a timestamp.
            if (JitConstants.LOSSY
                    && !JitConstants.HAS_REPLIES
                    && timestampedCount != operation.received
                    && link.isDrained()) {
                timestampedCount = operation.received;
                meter.gaps.recordArrival(meter.readClock());
            }
            if (acknowledge()) {
                flush();
            }
            if (JitConstants.HAS_REPLIES && replyCount != operation.received && canReply()) {
                replyCount++;
                operation.send();
                if (++unflushedCount >= window) {
                    flush();
                }
            }
        }
    }

    private boolean canReply() {
        return !JitConstants.ACKNOWLEDGED || !awaitsAcknowledgement || acknowledged >= replyCount;
    }

    private void flush() {
        unflushedCount = 0;
        link.flush();
    }
}
