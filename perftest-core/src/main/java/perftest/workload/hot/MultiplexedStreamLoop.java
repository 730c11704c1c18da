package perftest.workload.hot;

import org.agrona.collections.IntArrayQueue;
import perftest.spec.Failure;
import perftest.text.Units;
import perftest.transport.Connections;
import perftest.transport.hot.BufferedLink;
import perftest.workload.BufferSlots;
import perftest.workload.DueTimes;
import perftest.workload.LoopSetup;
import perftest.workload.Pacer;

/** Sends one window per connection, round-robin, and skips connections that have pending bytes. */
final class MultiplexedStreamLoop extends MultiplexedLoop {
    private final IntArrayQueue idleConnections;
    private final int window;
    private final Pacer pacer = new Pacer(false);
    private boolean isPaced;

    MultiplexedStreamLoop(LoopSetup setup, BufferedLink link, Connections connections) {
        super(setup, link, connections);
        idleConnections = createConnectionQueue();
        window = BufferSlots.getSharedWindow(setup.flow(), setup.role());
    }

    @Override
    public void start(DueTimes dueTimes) {
        isPaced = dueTimes.isPaced();
        pacer.start(dueTimes);
    }

    @Override
    public void run(int count) {
        long returnAtNs = meter.readClock() + MAX_CALL_NS;
        long spins = 0;
        for (int remaining = count; remaining > 0; ) {
            long nowNs = isPaced ? meter.readClock() : meter.nowNs;
            long delayNs = idleConnections.isEmpty()
                    ? Units.UNLIMITED
                    : isPaced ? (long) Math.ceil(pacer.getDelayNs(nowNs)) : 0;
            if (delayNs <= 0) {
                int messageCount =
                        isPaced ? pacer.acquire(nowNs, Math.min(remaining, window)) : Math.min(remaining, window);
                send(idleConnections.pollInt(), messageCount);
                meter.recordGroup(meter.lap(), messageCount);
                remaining -= messageCount;
                spins = 0;
            } else if (isPaced && nowNs >= returnAtNs) {
                return;
            } else {
                spins = pollOrIdle(spins, RequestSchedule.getSleepMs(delayNs)) ? 0 : spins + 1;
            }
        }
        // Poll now, so that writable connections do not wait until all the others are blocked.
        pollMessage();
    }

    @Override
    void onDrained(int connection) {
        idleConnections.offerInt(connection);
    }

    @Override
    void onMessages(int connection, int messageCount) {
        throw new Failure("received an unexpected reply in a stream test");
    }
}
