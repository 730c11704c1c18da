package perftest.session;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import perftest.control.Channel;
import perftest.engine.FlowInitiator;
import perftest.engine.MeasurementBarrier;
import perftest.engine.SampleReport;
import perftest.engine.Snapshot;
import perftest.platform.jvm.DaemonThreads;
import perftest.spec.Failure;

/** Runs a flow that the server initiates, on the commands of the client's {@link InitiatorProxy}. */
final class InitiatorService implements FlowInitiator.TrialListener, AutoCloseable {
    private final Channel<SessionMessage> control;
    private final int index;
    private final FlowInitiator initiator;
    private final Consumer<Failure> onFailure;
    private MeasurementBarrier barrier = MeasurementBarrier.of(false);
    private @Nullable Thread task;
    private volatile boolean busy;

    InitiatorService(Channel<SessionMessage> control, int index, FlowInitiator initiator, Consumer<Failure> onFailure) {
        this.control = control;
        this.index = index;
        this.initiator = initiator;
        this.onFailure = onFailure;
    }

    boolean isBusy() {
        return busy;
    }

    /** The barrier of the latest trial. */
    MeasurementBarrier getBarrier() {
        return barrier;
    }

    void startWarmUp(long maxLogBytes) {
        startTask(() -> {
            initiator.warmUp(maxLogBytes);
            return new FlowMessage.Warm(index, System.currentTimeMillis());
        });
    }

    void startSampleRead() {
        startTask(() -> {
            initiator.readSamples().forEach(chunk -> control.send(new FlowMessage.Logged(index, chunk)));
            return new FlowMessage.SamplesRead(index);
        });
    }

    void startTrial(long intervalNs, boolean isShared) {
        MeasurementBarrier next = MeasurementBarrier.of(isShared);
        startTask(() -> {
            // Worker threads complete the barrier's phases, and must not encode messages.
            Thread sender = isShared ? DaemonThreads.start("perftest-barrier", () -> sendPhases(next)) : null;
            try {
                return new FlowMessage.Measured(index, initiator.measure(intervalNs, next, this));
            } finally {
                next.steady().complete(0L);
                next.measured().complete(false);
                if (sender != null) {
                    DaemonThreads.join(sender);
                }
            }
        });
        barrier = next;
    }

    @Override
    public void onSamples(SampleReport report) {
        control.send(new FlowMessage.Sampled(index, report));
    }

    @Override
    public void onInterval(long trialStartEpochMs, Snapshot snapshot) {
        control.send(new FlowMessage.IntervalEnded(index, trialStartEpochMs, snapshot));
    }

    private void sendPhases(MeasurementBarrier phases) {
        control.send(new FlowMessage.Steady(index, phases.steady().join()));
        if (phases.measured().join()) {
            control.send(new FlowMessage.Reached(index));
        }
    }

    /** @param work returns its completion event */
    private void startTask(Supplier<FlowMessage.Event> work) {
        if (busy) {
            throw control.createViolation("a command arrived before the previous one had completed");
        }
        close();
        busy = true;
        task = DaemonThreads.start("perftest-flow", () -> {
            try {
                FlowMessage.Event completion = work.get();
                busy = false;
                control.send(completion);
            } catch (RuntimeException | Error e) {
                onFailure.accept(Failure.of("cannot run a flow", e));
            }
        });
    }

    /** Waits for the running task, whose workers must have been stopped, so that no event follows the test's end. */
    @Override
    public void close() {
        if (task != null) {
            DaemonThreads.join(task);
        }
    }
}
