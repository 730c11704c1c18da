package perftest.session;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import perftest.control.Channel;
import perftest.engine.FlowInitiator;
import perftest.engine.MeasurementBarrier;
import perftest.engine.SampleReport;
import perftest.engine.Snapshot;
import perftest.measure.SampleChunk;
import perftest.result.RunContext;
import perftest.spec.Failure;

/** The client's proxy for a flow that the server initiates. {@link InitiatorService} executes its commands. */
final class InitiatorProxy implements FlowInitiator, Channel.Monitor<SessionMessage> {
    private record Trial(MeasurementBarrier barrier, TrialListener listener, CompletableFuture<TrialEnd> end) {}

    private record SampleRead(List<SampleChunk> chunks, CompletableFuture<List<SampleChunk>> end) {}

    private final Channel<SessionMessage> control;
    private final int index;
    private final int threadCount;
    private final RunContext context;
    private final CompletableFuture<Failure> failure;
    private final CompletableFuture<Boolean> warm = new CompletableFuture<>();
    private final AtomicBoolean stopSent = new AtomicBoolean();
    private volatile @Nullable Trial runningTrial;
    private volatile @Nullable SampleRead runningRead;
    /** The client's wall clock minus the server's, plus the one-way delay. Only the control reader accesses it. */
    private long clockOffsetMs;

    /** @param failure ends any wait when it is completed */
    InitiatorProxy(
            Channel<SessionMessage> control,
            int index,
            int threadCount,
            RunContext context,
            CompletableFuture<Failure> failure) {
        this.control = control;
        this.index = index;
        this.threadCount = threadCount;
        this.context = context;
        this.failure = failure;
    }

    @Override
    public void warmUp(long maxLogBytes) {
        control.send(new FlowMessage.WarmUp(index, maxLogBytes));
        await(warm);
    }

    @Override
    public List<SampleChunk> readSamples() {
        SampleRead read = new SampleRead(new ArrayList<>(), new CompletableFuture<>());
        runningRead = read;
        control.send(new FlowMessage.ReadSamples(index));
        return await(read.end);
    }

    // A failed send ends the session, and therefore every wait.
    @SuppressWarnings("FutureReturnValueIgnored")
    @Override
    public TrialEnd measure(long intervalNs, MeasurementBarrier barrier, TrialListener listener) {
        Trial trial = new Trial(barrier, listener, new CompletableFuture<>());
        runningTrial = trial;
        control.send(new FlowMessage.Measure(index, intervalNs, barrier.isShared()));
        if (barrier.isShared()) {
            barrier.opened().thenAccept(durationNs -> control.send(new FlowMessage.OpenWindow(index, durationNs)));
            barrier.closed().thenRun(() -> control.send(new FlowMessage.EndTraffic(index)));
        }
        return await(trial.end);
    }

    private <T> T await(CompletableFuture<T> reply) {
        CompletableFuture.anyOf(reply, failure).join();
        if (!reply.isDone()) {
            throw failure.join();
        }
        return reply.join();
    }

    /** Checks for a stop request here, so that no thread has to poll. */
    @Override
    public void onHeartbeat() {
        forwardStopRequest();
    }

    @Override
    public void forwardStopRequest() {
        if (context.isStopRequested() && !stopSent.getAndSet(true)) {
            control.send(new FlowMessage.Stop(index));
        }
    }

    @Override
    public void onMessage(SessionMessage message) {
        if (!(message instanceof FlowMessage.Event event) || event.flow() != index) {
            return;
        }
        Trial trial = runningTrial;
        SampleRead read = runningRead;
        switch (event) {
            case FlowMessage.Warm(int _, long epochMs) -> {
                clockOffsetMs = System.currentTimeMillis() - epochMs;
                warm.complete(true);
            }
            case FlowMessage.Steady steady
            when trial != null -> trial.barrier.steady().complete(steady.durationNs());
            case FlowMessage.Reached _
            when trial != null -> trial.barrier.measured().complete(true);
            case FlowMessage.Sampled(int _, SampleReport report)
            when trial != null && report.workerIndex() < threadCount -> trial.listener.onSamples(report);
            case FlowMessage.IntervalEnded(int _, long startEpochMs, Snapshot snapshot)
            when trial != null && snapshot.isValid(threadCount) ->
                trial.listener.onInterval(startEpochMs + clockOffsetMs, snapshot);
            case FlowMessage.Measured(int _, TrialEnd end)
            when trial != null && (stopSent.get() || !end.stoppedInRampUp()) -> {
                runningTrial = null;
                trial.end.complete(end.withStartEpochMs(end.startEpochMs() + clockOffsetMs));
            }
            case FlowMessage.Logged(int _, SampleChunk chunk)
            when read != null
                    && read.chunks.size() < SampleChunk.MAX_CHUNKS_PER_READ
                    && chunk.threadIndex() < threadCount -> read.chunks.add(chunk);
            case FlowMessage.SamplesRead _
            when read != null -> {
                runningRead = null;
                read.end.complete(read.chunks);
            }
            default -> throw control.createViolation(event.getClass().getSimpleName() + " is invalid or out of order");
        }
    }
}
