package perftest.workload.hot;

import java.util.concurrent.locks.LockSupport;
import perftest.platform.jvm.hot.JitConstants;
import perftest.text.Units;
import perftest.transport.WaitContext;
import perftest.transport.hot.BufferedLink;
import perftest.workload.DueTimes;
import perftest.workload.LoopSetup;
import perftest.workload.Pacer;

/** A paced stream, with one system call per message or burst, unless that is too slow for the rate. */
final class PacedStreamLoop extends StreamLoop {
    /** Twice Linux's timer slack of 50 microseconds. The thread spins for the rest of a wait. */
    private static final long PARK_MARGIN_NS = 100_000;

    private final Pacer pacer;
    private final int window;

    PacedStreamLoop(LoopSetup setup, BufferedLink link) {
        super(setup, link);
        window = setup.flow().window();
        pacer = new Pacer(setup.flow().searchesRate());
    }

    @Override
    public void start(DueTimes dueTimes) {
        pacer.start(dueTimes);
    }

    @Override
    public void run(int count) {
        long nowNs = meter.readClock();
        long returnAtNs = nowNs + MAX_CALL_NS;
        long spins = 0;
        for (int remaining = count; remaining > 0 && nowNs < returnAtNs; nowNs = meter.readClock()) {
            long delayNs = (long) Math.ceil(pacer.getDelayNs(nowNs));
            if (delayNs <= 0) {
                int group = pacer.acquire(nowNs, Math.min(remaining, window));

                super.run(group);
                remaining -= group;
                spins = 0;
            } else {
                idleUntilDue(spins++, Math.min(delayNs, returnAtNs - nowNs + PARK_MARGIN_NS));
            }
        }
    }

    private void idleUntilDue(long spins, long delayNs) {
        if (JitConstants.HAS_REPLIES && pollMessage()) {
            return;
        }
        if (JitConstants.SLEEPS && !JitConstants.HAS_REPLIES && delayNs > PARK_MARGIN_NS) {
            link.idle(spins, 0);
            LockSupport.parkNanos(delayNs - PARK_MARGIN_NS);
        } else {
            link.idle(
                    spins,
                    JitConstants.HAS_REPLIES
                            ? (int) Math.min(WaitContext.SLEEP_MS, delayNs / Units.MILLISECOND_NS - 1)
                            : 0);
        }
    }
}
