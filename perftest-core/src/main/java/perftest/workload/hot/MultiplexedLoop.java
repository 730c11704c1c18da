package perftest.workload.hot;

import java.util.stream.IntStream;
import org.agrona.collections.IntArrayQueue;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.Connections;
import perftest.transport.hot.BufferedLink;
import perftest.workload.Loop;
import perftest.workload.LoopSetup;

/** Schedules one thread's connections. Each has a send position, a receive position and a count of pending bytes. */
abstract class MultiplexedLoop extends MessageLoop implements Connections.Handler {

    final SharedFrames frames = (SharedFrames) operation;

    private final Connections connections;

    private final long sendCycleBytes = frames.layout.cycleBytes;
    private final long receiveCycleBytes = frames.peerLayout.cycleBytes;
    private final long[] sendPositions;
    private final long[] pendingBytes;
    private final long[] receivePositions;
    private long sentBytes;
    private long receivedBytes;
    private boolean linkHasInput;
    private boolean isSleeping;

    MultiplexedLoop(LoopSetup setup, BufferedLink link, Connections connections) {
        super(setup, link);
        this.connections = connections;

        sendPositions = new long[connections.getCount()];
        pendingBytes = new long[connections.getCount()];
        receivePositions = new long[connections.getCount()];
        for (int i = 0; i < connections.getCount(); i++) {
            sendPositions[i] = frames.layout.getStartPosition(i, connections.getCount());
            receivePositions[i] = frames.peerLayout.getStartPosition(i, connections.getCount());
        }
    }

    /** Makes this loop the handler of its connections. */
    final Loop attach() {
        connections.start(this);
        return this;
    }

    final IntArrayQueue createConnectionQueue() {
        IntArrayQueue queue = new IntArrayQueue(connections.getCount() + IntArrayQueue.MIN_CAPACITY, -1);
        IntStream.range(0, connections.getCount()).forEach(queue::offerInt);
        return queue;
    }

    abstract void onMessages(int connection, int messageCount);

    /** Called when {@code connection} has no more pending bytes. */
    void onDrained(int connection) {}

    final void send(int connection, int messageCount) {
        boolean isBlocked = pendingBytes[connection] > 0;
        long bytes = frames.prepare(sendPositions[connection] + pendingBytes[connection], messageCount);
        frames.send(messageCount);
        pendingBytes[connection] += bytes;
        sentBytes += bytes;
        if (!isBlocked) {
            onWritable(connection);
        }
    }

    @Override
    public final void onWritable(int connection) {
        endSleep();
        while (pendingBytes[connection] > 0) {
            long position = sendPositions[connection];
            long length = Math.min(pendingBytes[connection], sendCycleBytes - position);
            int written = connections.write(
                    connection, frames.address + position, (int) Math.min(SharedFrames.MAX_WRITE_BYTES, length));
            if (written == 0) {
                return;
            }
            sendPositions[connection] = position + written == sendCycleBytes ? 0 : position + written;
            pendingBytes[connection] -= written;
        }
        onDrained(connection);
    }

    @Override
    public final void onReceived(int connection, @Nullable Object array, long offset, int length) {
        endSleep();
        int messageCount = frames.read(receivePositions[connection], array, offset, length);
        receivePositions[connection] = (receivePositions[connection] + length) % receiveCycleBytes;
        receivedBytes += length;
        if (messageCount > 0) {
            frames.received += messageCount;
            onMessages(connection, messageCount);
        }
    }

    /**
     * Handles pending events and returns true, or else idles.
     *
     * @param spins the number of preceding calls that returned false, without other work in between
     */
    final boolean pollOrIdle(long spins, int maxSleepMs) {
        boolean handled = pollConnections(spins, linkHasInput ? 0 : maxSleepMs);
        if (pollLink() || handled) {
            return true;
        }
        idleAfterPoll(spins, maxSleepMs);
        return false;
    }

    private boolean pollConnections(long spins, int maxSleepMs) {
        if (!JitConstants.TIMES_WAITS || !JitConstants.SLEEPS || maxSleepMs == 0) {
            return connections.poll(maxSleepMs);
        } else if (spins == 0 && connections.poll(0)) {
            // A saturated thread always finds events, so none of its time counts as waiting.
            return true;
        }
        waitContext.recordWaitTime(false);
        isSleeping = true;
        boolean handled = connections.poll(maxSleepMs);
        endSleep();
        return handled;
    }

    /** A blocking poll also runs the handlers, so its wait ends at the first of them. */
    private void endSleep() {
        if (JitConstants.TIMES_WAITS && JitConstants.SLEEPS && isSleeping) {
            isSleeping = false;
            waitContext.recordWaitTime(true);
        }
    }

    private boolean pollLink() {
        linkHasInput = (connections.pollLinkInput() || linkHasInput) && super.pollMessage();
        return linkHasInput;
    }

    @Override
    public final boolean pollMessage() {
        boolean handled = connections.poll(0);
        return pollLink() || handled;
    }

    @Override
    public final void await() {
        for (long spins = 0; !pollOrIdle(spins, MAX_SLEEP_MS); spins++) {}
    }

    @Override
    public final void awaitConnections() {
        for (long spins = 0; !connections.isReady(); spins++) {
            pollOrIdle(spins, MAX_SLEEP_MS);
        }
    }

    @Override
    public final void catchUp(long peerSentCount) {
        for (long spins = 0; frames.received < peerSentCount; ) {
            if (pollConnections(spins, MAX_SLEEP_MS)) {
                spins = 0;
            } else {
                idleAfterPoll(spins++, MAX_SLEEP_MS);
            }
        }
    }

    @Override
    public final double getProgress() {
        return JitConstants.MIXED ? frames.mixedProgress : (double) receivedBytes / frames.peerLayout.getFrameBytes(0);
    }

    @Override
    public final long getIoSentCount() {
        return link.getSentCount() + sentBytes;
    }

    @Override
    public final long getIoReceivedCount() {
        return link.getReceivedCount() + receivedBytes;
    }

    @Override
    public final void close() {
        connections.close();
    }
}
