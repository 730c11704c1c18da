package perftest.workload.hot;

import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.hot.BufferedLink;
import perftest.workload.LoopSetup;

/**
 * One message in flight. The clock is read after a send, while the reply is in flight, so it adds no latency. A sample
 * is therefore the time from send to send; a burst's first send and last wait form one more sample.
 */
final class PingPongLoop extends MessageLoop {

    PingPongLoop(LoopSetup setup, BufferedLink link) {
        super(setup, link);
    }

    @Override
    public void run(int count) {
        long firstSendNs = 0;
        for (int i = 0; i < count; i++) {
            operation.send();
            link.flush();
            long startNs = meter.nowNs;
            long nanos = meter.lap();
            if (i == 0) {
                firstSendNs = nanos;
            } else {
                meter.record(startNs, nanos);
            }
            while (operation.received < operation.sent
                    || (JitConstants.ACKNOWLEDGED && acknowledged < operation.sent)) {
                await();
                if (acknowledge()) {
                    link.flush();
                }
            }
        }
        long lastSendNs = meter.nowNs;
        meter.record(lastSendNs, firstSendNs + meter.lap());
    }
}
