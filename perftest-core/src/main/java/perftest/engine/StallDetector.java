package perftest.engine;

import java.util.List;

/**
 * Counts the consecutive checks in which a worker was starved: it waited for input and received none, although its
 * peer had sent some. A worker that is busy with long local work, or whose peer sends nothing, is not starved.
 */
public final class StallDetector {
    /** A datagram may be lost, so the peer must have kept sending for this many checks. */
    private static final int MIN_CHECKS_WITH_LOSS = 4;

    private final List<WorkerState> workers;

    StallDetector(List<Worker> workers) {
        this.workers = workers.stream().map(WorkerState::new).toList();
    }

    /** Returns one detector for the workers of several flows, in their order. */
    public static StallDetector of(List<StallDetector> flows) {
        return new StallDetector(flows.stream()
                .flatMap(flow -> flow.workers.stream())
                .map(state -> state.worker)
                .toList());
    }

    /** Returns the low bits of each worker's sent count, for the peer's detector. */
    public int[] getSentCounts() {
        return workers.stream()
                .mapToInt(state -> (int) state.worker.loop.getIoSentCount())
                .toArray();
    }

    /** Checks every worker, and returns the highest number of consecutive checks in which one was starved. */
    public long checkStarvation(int[] peerSent) {
        long maxCount = 0;
        for (int i = 0; i < Math.min(workers.size(), peerSent.length); i++) {
            maxCount = Math.max(maxCount, workers.get(i).checkStarvation(peerSent[i]));
        }
        return maxCount;
    }

    private static final class WorkerState {
        private final Worker worker;
        private long receivedCount;
        private long waitCount;
        private int peerSent;
        private int checksWithLoss;
        private long starvedCheckCount;

        WorkerState(Worker worker) {
            this.worker = worker;
        }

        long checkStarvation(int newPeerSent) {
            long newReceivedCount = worker.loop.getIoReceivedCount();
            long newWaitCount = worker.waitContext.getInputWaitCount();
            boolean hasReceived = newReceivedCount != receivedCount;
            boolean lossy = worker.flow.isLossy();
            checksWithLoss = hasReceived ? 0 : checksWithLoss + (newPeerSent != peerSent ? 1 : 0);
            if (hasReceived || (lossy ? checksWithLoss == 0 : newPeerSent == (int) newReceivedCount)) {
                starvedCheckCount = 0;
            } else if (newWaitCount != waitCount) {
                starvedCheckCount++;
            }
            receivedCount = newReceivedCount;
            waitCount = newWaitCount;
            peerSent = newPeerSent;
            return lossy && checksWithLoss < MIN_CHECKS_WITH_LOSS ? 0 : starvedCheckCount;
        }
    }
}
