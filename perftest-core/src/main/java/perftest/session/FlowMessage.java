package perftest.session;

import static perftest.control.Protocol.requireRange;

import perftest.control.Channel;
import perftest.engine.FlowInitiator;
import perftest.engine.SampleReport;
import perftest.engine.Snapshot;
import perftest.engine.SnapshotSchedule;
import perftest.measure.SampleChunk;
import perftest.text.Units;

/** The messages about one flow of a running test. */
public sealed interface FlowMessage extends SessionMessage {
    /** The flow's index in its test. */
    int flow();

    /** From the client, for a flow that the server initiates. */
    sealed interface Command extends FlowMessage {}

    record WarmUp(int flow, long maxLogBytes) implements Command {}

    record ReadSamples(int flow) implements Command {}

    record Measure(int flow, long intervalNs, boolean isShared) implements Command {
        public Measure {
            requireRange("intervalNs", intervalNs, Units.MILLISECOND_NS, Units.UNLIMITED);
        }
    }

    record OpenWindow(int flow, long durationNs) implements Command {
        public OpenWindow {
            requireRange("durationNs", durationNs, 0, Units.UNLIMITED);
        }
    }

    record EndTraffic(int flow) implements Command {}

    record Stop(int flow) implements Command {}

    /** From the server, for a flow that it initiates. */
    sealed interface Event extends FlowMessage, Channel.Notification {}

    /** @param epochMs the server's clock, from which the client converts the trials' start times to its own */
    record Warm(int flow, long epochMs) implements Event {}

    record Logged(int flow, SampleChunk chunk) implements Event {}

    /** Follows the {@link Logged} events that answer one {@link ReadSamples}. */
    record SamplesRead(int flow) implements Event {}

    record Steady(int flow, long durationNs) implements Event {
        public Steady {
            requireRange("durationNs", durationNs, 0, Units.UNLIMITED);
        }
    }

    record Reached(int flow) implements Event {}

    record Sampled(int flow, SampleReport report) implements Event {
        public Sampled {
            requireRange("worker", report.workerIndex(), 0, Integer.MAX_VALUE);
            requireRange("longest", report.samples().maxValue(), 0, Long.MAX_VALUE);
        }
    }

    record IntervalEnded(int flow, long trialStartEpochMs, Snapshot snapshot) implements Event {}

    record Measured(int flow, FlowInitiator.TrialEnd end) implements Event {
        public Measured {
            if (!end.total().throughput().isValid()) {
                throw new IllegalArgumentException(
                        "invalid total: " + end.total().throughput());
            }
        }
    }

    /** Between the flow's initiator and its responder, whichever end each is on. */
    sealed interface SnapshotMessage extends FlowMessage, Channel.Notification {}

    record StartSnapshots(int flow, SnapshotSchedule schedule) implements SnapshotMessage {
        public StartSnapshots {
            schedule = schedule.requireValid();
        }
    }

    record StopSnapshots(int flow) implements SnapshotMessage {}

    record SnapshotTaken(int flow, Snapshot snapshot) implements SnapshotMessage {}
}
