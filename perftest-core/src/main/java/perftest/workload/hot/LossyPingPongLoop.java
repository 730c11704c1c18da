package perftest.workload.hot;

import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.WaitContext;
import perftest.transport.hot.BufferedLink;
import perftest.workload.LoopSetup;

/** Ping-pong over datagrams. A request that times out counts as lost: it has no sample, and a late reply is discarded. */
final class LossyPingPongLoop extends MessageLoop {
    private static final int POLLS_PER_CLOCK_READ = 64;

    LossyPingPongLoop(LoopSetup setup, BufferedLink link) {
        super(setup, link);
    }

    @Override
    public void run(int count) {
        for (int i = 0; i < count; i++) {
            long startNs = meter.nowNs;
            long received = operation.received;
            operation.send();
            link.flush();
            for (long spins = 0; operation.received == received; spins++) {
                if (pollMessage()) {
                    continue;
                }
                link.idle(spins, WaitContext.SLEEP_MS);
                if (JitConstants.SLEEPS || spins % POLLS_PER_CLOCK_READ == POLLS_PER_CLOCK_READ - 1) {
                    meter.lap();
                    if (meter.nowNs - startNs > meter.lossTimeoutNs && !pollMessage()) {
                        expireBefore(operation.sent);
                        return;
                    }
                }
            }
            meter.recordSince(startNs);
            meter.gaps.recordArrival(meter.nowNs);
        }
    }
}
