package perftest.engine;

import java.util.function.Consumer;
import perftest.spec.Failure;
import perftest.spec.Role;

/** The responding end of a flow: workers that reply until the initiator stops them. */
public final class ResponderGroup extends WorkerGroup<Responder> {
    private final SnapshotTimer timer;

    public ResponderGroup(WorkerContext context, Consumer<Snapshot> initiator) {
        super(context, Role.RESPONDER, Responder::new);
        timer = new SnapshotTimer(this::readCounters, initiator);
    }

    public SnapshotSource getSnapshotSource() {
        return timer;
    }

    @Override
    public StallDetector start(Consumer<Failure> onFailure) {
        StallDetector detector = super.start(onFailure);
        submitToAll(responder -> {
            responder.serve();
            return true;
        });
        return detector;
    }

    @Override
    public void finish() {
        // The initiator's STOP message may be lost, or still in flight.
        cancelTasks();
        runOnAll(Responder::verifyBuffers);
    }

    @Override
    public void close() {
        timer.close();
        super.close();
    }
}
