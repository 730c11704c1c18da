package perftest.session;

import java.util.function.Consumer;
import perftest.control.Channel;
import perftest.engine.InitiatorGroup;
import perftest.engine.ResponderGroup;
import perftest.engine.Snapshot;
import perftest.engine.SnapshotChannel;
import perftest.engine.SnapshotSchedule;
import perftest.session.FlowMessage.SnapshotMessage;

/** Carries one flow's snapshot schedules and snapshots between its two ends, on the control connection. */
record SnapshotRelay(Channel<SessionMessage> control, int flowIndex, int threadCount) implements SnapshotChannel {
    @Override
    public void start(SnapshotSchedule schedule) {
        control.send(new FlowMessage.StartSnapshots(flowIndex, schedule));
    }

    @Override
    public void stop() {
        control.send(new FlowMessage.StopSnapshots(flowIndex));
    }

    @Override
    public void send(Snapshot snapshot) {
        control.send(new FlowMessage.SnapshotTaken(flowIndex, snapshot));
    }

    Channel.Monitor<SessionMessage> deliverTo(InitiatorGroup initiator) {
        return createMonitor(message -> initiator.addResponderSnapshot(requireValid(
                control.expect(message, FlowMessage.SnapshotTaken.class).snapshot())));
    }

    Channel.Monitor<SessionMessage> deliverTo(ResponderGroup responder) {
        return createMonitor(message -> {
            switch (message) {
                case FlowMessage.StartSnapshots start ->
                    responder.getSnapshotSource().start(start.schedule());
                case FlowMessage.StopSnapshots _ ->
                    responder.getSnapshotSource().stop();
                case FlowMessage.SnapshotTaken taken -> send(responder.addSenderState(requireValid(taken.snapshot())));
            }
        });
    }

    private Snapshot requireValid(Snapshot snapshot) {
        if (!snapshot.isValid(threadCount)) {
            throw control.createViolation("a snapshot has a negative count, or not " + threadCount + " workers");
        }
        return snapshot;
    }

    private Channel.Monitor<SessionMessage> createMonitor(Consumer<SnapshotMessage> handler) {
        return new Channel.Monitor<>() {
            @Override
            public void onMessage(SessionMessage message) {
                if (message instanceof SnapshotMessage own && own.flow() == flowIndex) {
                    handler.accept(own);
                }
            }
        };
    }
}
