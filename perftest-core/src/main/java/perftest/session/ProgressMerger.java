package perftest.session;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import perftest.result.IntervalReport;
import perftest.result.Observer;
import perftest.result.Progress;

/** Merges the progress rows of a trial's directions in time order. An outage delays each direction differently. */
final class ProgressMerger {
    private record IntervalRows(long dueNs, List<Progress> rows, IntervalReport report) {}

    private final Observer listener;
    private final List<Deque<IntervalRows>> queues;
    private final boolean[] ended;

    /** @param directionCount the flows that start together; a load, with a higher index, has its own time base */
    ProgressMerger(Observer listener, int directionCount) {
        this.listener = listener;
        queues = Stream.<Deque<IntervalRows>>generate(ArrayDeque::new)
                .limit(directionCount)
                .toList();
        ended = new boolean[directionCount];
    }

    synchronized void add(int flow, long dueNs, List<Progress> rows, IntervalReport report) {
        IntervalRows interval = new IntervalRows(dueNs, rows, report);
        if (flow < queues.size()) {
            queues.get(flow).add(interval);
            flush();
        } else {
            emitInterval(interval);
        }
    }

    synchronized void end(int flow) {
        if (flow < queues.size()) {
            ended[flow] = true;
            flush();
        }
    }

    private void flush() {
        while (hasNextOfEveryFlow()) {
            Deque<IntervalRows> earliest = queues.stream()
                    .filter(queue -> !queue.isEmpty())
                    .min(Comparator.comparingLong(queue -> queue.element().dueNs))
                    .orElseThrow();
            long dueNs = earliest.element().dueNs;
            for (Deque<IntervalRows> queue : queues) {
                if (!queue.isEmpty() && queue.element().dueNs == dueNs) {
                    emitInterval(queue.remove());
                }
            }
        }
    }

    private void emitInterval(IntervalRows interval) {
        interval.rows.forEach(listener::onProgress);
        listener.onInterval(interval.report);
    }

    private boolean hasNextOfEveryFlow() {
        for (int flow = 0; flow < queues.size(); flow++) {
            if (queues.get(flow).isEmpty() && !ended[flow]) {
                return false;
            }
        }
        return queues.stream().anyMatch(queue -> !queue.isEmpty());
    }
}
