package perftest.workload.hot;

import java.util.Arrays;
import org.agrona.collections.IntArrayQueue;
import perftest.spec.Failure;
import perftest.transport.Connections;
import perftest.transport.hot.BufferedLink;
import perftest.workload.DueTimes;
import perftest.workload.LoopSetup;

/**
 * One request in flight per connection. An unpaced request is timed from its connection's previous reply, which
 * includes its wait for the thread. A paced request uses the connection that has been idle longest, and is timed from
 * its due time.
 */
final class MultiplexedRequestLoop extends MultiplexedLoop implements RequestSchedule.Requester {
    private final RequestSchedule schedule = new RequestSchedule(operation, meter);
    private final IntArrayQueue idleConnections;
    private final long[] startedNs;
    private int remainingCount;

    MultiplexedRequestLoop(LoopSetup setup, BufferedLink link, Connections connections) {
        super(setup, link, connections);
        idleConnections = createConnectionQueue();
        startedNs = new long[connections.getCount()];
    }

    @Override
    public void start(DueTimes dueTimes) {
        schedule.start(dueTimes);
        Arrays.fill(startedNs, meter.nowNs);
    }

    @Override
    public void run(int count) {
        if (schedule.isPaced()) {
            schedule.run(this, count);
            return;
        }
        remainingCount = count;
        long returnAtNs = meter.readClock() + MAX_CALL_NS;
        for (long spins = 0; remainingCount > 0; spins++) {
            meter.lap();
            if (!idleConnections.isEmpty()) {
                sendRequest(idleConnections.pollInt());
            } else if (meter.nowNs >= returnAtNs) {
                break;
            } else if (pollOrIdle(spins, MAX_SLEEP_MS)) {
                spins = 0;
            }
        }
        remainingCount = 0;
    }

    /** One poll handles the replies of many connections, so polls alternate with requests. */
    @Override
    public boolean pollReplies() {
        pollMessage();
        return false;
    }

    @Override
    public boolean trySend(long dueNs) {
        if (idleConnections.isEmpty()) {
            return false;
        }
        int connection = idleConnections.pollInt();
        startedNs[connection] = dueNs;
        send(connection, 1);
        return true;
    }

    @Override
    public void idle(long spins, int maxSleepMs) {
        if (maxSleepMs > 0) {
            pollOrIdle(spins, maxSleepMs);
        } else {
            link.idle(spins, 0);
        }
    }

    private void sendRequest(int connection) {
        remainingCount--;
        send(connection, 1);
    }

    @Override
    void onMessages(int connection, int messageCount) {
        if (messageCount > 1 || frames.received > frames.sent) {
            throw new Failure("received a reply without a matching request");
        }
        meter.recordSince(startedNs[connection]);
        startedNs[connection] = meter.nowNs;
        if (remainingCount > 0 && idleConnections.isEmpty()) {
            sendRequest(connection);
        } else {
            idleConnections.offerInt(connection);
        }
    }

    @Override
    public void finish() {
        while (frames.received < frames.sent) {
            await();
        }
    }
}
