package perftest.engine;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.plan.FlowPlan;
import perftest.spec.TrafficPattern;
import perftest.text.Units;
import perftest.transport.Route;
import perftest.workload.FlowRoutes;

/**
 * The initiator's view of a flow's snapshots. The receiver takes each one, the sender of a TCP stream adds its state,
 * and this end adds the latencies and subtracts the opening snapshot.
 */
final class FlowSnapshots implements AutoCloseable {
    /** The final snapshot waits for an arrival for up to this fraction of the window, or two paced messages. */
    private static final int MAX_WAIT_DIVISOR = 4;

    private final FlowPlan flow;
    private final WorkerGroup<?> group;
    private final Mailbox mailbox;
    private final SnapshotTimer timer;
    private final SnapshotSource receiver;
    private Consumer<Snapshot> listener = _ -> {};
    private long scheduleId;
    private @Nullable Snapshot opening;
    private @Nullable Snapshot previous;

    FlowSnapshots(WorkerGroup<?> group, Route route, Mailbox mailbox, SnapshotChannel responder) {
        this.group = group;
        this.mailbox = mailbox;
        flow = group.flow;
        boolean responderSends =
                flow.pattern() == TrafficPattern.STREAM && flow.transport().hasCongestionControl();
        timer = new SnapshotTimer(group::readCounters, responderSends ? responder::send : this::add);
        receiver = FlowRoutes.isCountedByResponder(flow, route) ? responder : timer;
    }

    /** Replaces the running schedule. The mailbox passes its snapshots to {@code consumer}. */
    void start(TimingMode timing, long intervalNs, long stepNs, long durationNs, Consumer<Snapshot> consumer) {
        long maxWaitNs = Math.max(
                durationNs / MAX_WAIT_DIVISOR,
                flow.isPaced() ? (long) (2e9 / flow.schedule().rate()) : 0);
        receiver.start(new SnapshotSchedule(
                reset(consumer), timing, intervalNs, stepNs, durationNs, Math.min(Units.UNLIMITED, maxWaitNs)));
    }

    private synchronized long reset(Consumer<Snapshot> consumer) {
        listener = snapshot -> mailbox.post(() -> consumer.accept(snapshot));
        opening = null;
        previous = null;
        return ++scheduleId;
    }

    void stop() {
        receiver.stop();
    }

    synchronized void add(Snapshot received) {
        if (received.scheduleId() != scheduleId || (previous != null && received.dueNs() <= previous.dueNs())) {
            return;
        }
        Snapshot absolute = group.addSenderState(received);
        Snapshot base = opening == null || received.dueNs() == Snapshot.OPENING ? absolute : opening;
        List<Throughput> latencies = group.readCounters();
        List<Throughput> workers = IntStream.range(0, flow.threads())
                .mapToObj(index -> {
                    Throughput counts =
                            absolute.workers().get(index).since(base.workers().get(index));
                    // The sender's state is read a little after the receiver's count, so their sum can step back.
                    Throughput earlier = previous == null
                            ? Throughput.EMPTY
                            : previous.workers().get(index);
                    double iterations = Math.max(counts.iterations(), earlier.iterations());
                    Throughput span = new Throughput(iterations, counts.elapsedNs(), counts.elapsedNs())
                            .withMixedBytes(Math.max(counts.mixedBytes(), earlier.mixedBytes()))
                            .withLostCount(getLostCount(absolute, index));
                    return flow.pattern() == TrafficPattern.STREAM ? span : span.withLatency(latencies.get(index));
                })
                .toList();
        opening = base;
        previous = new Snapshot(
                scheduleId, received.dueNs(), workers, absolute.sender().since(base.sender()));
        if (received.dueNs() != Snapshot.OPENING) {
            listener.accept(previous);
        }
    }

    /** The receiver counts from the start of the round, so the opening snapshots may have the previous round's count. */
    private long getLostCount(Snapshot snapshot, int workerIndex) {
        return snapshot.dueNs() <= Snapshot.OPENING || previous == null
                ? 0
                : Math.max(
                        snapshot.workers().get(workerIndex).lostCount(),
                        previous.workers().get(workerIndex).lostCount());
    }

    @Override
    public void close() {
        timer.close();
    }
}
