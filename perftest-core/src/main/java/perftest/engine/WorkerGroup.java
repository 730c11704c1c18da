package perftest.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Throughput;
import perftest.plan.FlowPlan;
import perftest.platform.jvm.DaemonThreads;
import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.ThreadLimit;
import perftest.spec.Failure;
import perftest.spec.Role;
import perftest.spec.TrafficPattern;
import perftest.transport.Endpoint;
import perftest.transport.MessageHeader;
import perftest.transport.PluginThread;
import perftest.transport.WaitContext;
import perftest.workload.Specialization;

/** The threads of one end of a flow, each with its worker. The first failure of any of them aborts them all. */
public abstract sealed class WorkerGroup<R extends WorkerRole> implements AutoCloseable
        permits InitiatorGroup, ResponderGroup {
    final FlowPlan flow;
    final SpecializingLoader loader;
    private final boolean isTcpSender;
    private final List<ExecutorService> executors = new ArrayList<>();
    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    /** By worker: the thread that runs it instead of its executor, if it calls a plug-in. */
    private final List<Optional<PluginThread>> pluginThreads = new ArrayList<>();
    /** Those that no endpoint owns. */
    private final List<PluginThread> memoryThreads = new ArrayList<>();

    private final List<WaitContext> waitContexts;
    private final List<CompletableFuture<R>> members = new ArrayList<>();
    private final CompletableFuture<Failure> abortCause = new CompletableFuture<>();

    /** The first failure that originated in a worker. An external abort may be its consequence, and still come first. */
    private final CompletableFuture<Failure> workerFailure = new CompletableFuture<>();

    private final Failure cancellation = new Failure("the test is over");
    private volatile Consumer<Failure> failureListener = _ -> {};

    WorkerGroup(WorkerContext context, Role role, Function<Worker.Assignment, R> memberFactory) {
        flow = context.flow();

        loader = Specialization.of(flow, role, context.endpoints().getFirst().getRoute());
        isTcpSender = flow.getRole(flow.getSender()) == role && flow.transport().isTcp();
        waitContexts = Stream.generate(() -> new WaitContext(context.run().cpuOversubscribed(), System::nanoTime))
                .limit(flow.threads())
                .toList();
        for (int i = 0; i < flow.threads(); i++) {
            String name = "perftest-worker-" + i;
            Endpoint endpoint = context.endpoints().get(i);
            executors.add(Executors.newSingleThreadExecutor(task -> {
                Thread thread = DaemonThreads.asDaemon(endpoint.newThread(task, name));
                threads.add(thread);
                return thread;
            }));
            Optional<PluginThread> pluginThread = endpoint.getPluginThread();
            if (pluginThread.isEmpty() && flow.buffers().hasPluginMemory()) {
                memoryThreads.add(new PluginThread(
                        flow.transport().name(),
                        task -> DaemonThreads.asDaemon(endpoint.newThread(task, name)),
                        context.timeoutNs()));
                pluginThread = Optional.of(memoryThreads.getLast());
            }
            pluginThreads.add(pluginThread);
            Worker.Assignment assignment = new Worker.Assignment(
                    flow,
                    role,
                    i,
                    endpoint,
                    loader,
                    waitContexts.get(i),
                    context.run().clock(),
                    pluginThread.orElse(null));
            members.add(submit(i, () -> {
                context.cpus().pin(assignment.index());
                return memberFactory.apply(assignment);
            }));
        }
    }

    /** Waits until every worker is set up. {@code onFailure} then receives the first failure, on any thread. */
    public StallDetector start(Consumer<Failure> onFailure) {
        StallDetector detector = new StallDetector(
                awaitMembers().stream().map(WorkerRole::getWorker).toList());
        failureListener = onFailure;
        return detector;
    }

    /** After the last trial: stops the workers, and verifies this end's buffers. */
    public abstract void finish();

    /** Stops the workers of a flow that did not complete. Returns the failure that originated in one of them, if any. */
    public Optional<Failure> cancel() {
        cancelTasks();
        // The task of a worker that hangs in a plug-in fails.
        submitToAll(_ -> true).forEach(task -> task.exceptionally(_ -> false).join());
        return Optional.ofNullable(workerFailure.getNow(null));
    }

    /** Thread-safe. The workers check for an abort whenever they wait, and between bursts. */
    public void abort(Failure cause) {
        if (abortCause.complete(cause)) {
            waitContexts.forEach(waitContext -> waitContext.abort(cause));
            if (!cause.equals(cancellation)) {
                failureListener.accept(cause);
            }
        }
    }

    /** Aborts the workers' tasks without notifying the failure listener. */
    void cancelTasks() {
        abort(cancellation);
    }

    /** After an abort, {@code mailbox} waits until the workers have stopped and throws the cause. */
    @SuppressWarnings("FutureReturnValueIgnored") // The future only completes normally.
    void postFailureTo(Mailbox mailbox) {
        abortCause.thenRun(() -> mailbox.post(() -> {
            runOnAll(_ -> {});
            throw getRootCause();
        }));
    }

    private Failure getRootCause() {
        return workerFailure.getNow(abortCause.join());
    }

    /** Thread-safe. */
    List<Throughput> readCounters() {
        return awaitMembers().stream().map(WorkerRole::readCounters).toList();
    }

    /**
     * Adds this end's TCP state, if it is the sender. A stream's count also gets the bytes that the receiver's kernel
     * holds behind a lost packet, which would otherwise count in the later period in which the loss is repaired. The
     * snapshot has followed the same path as the acknowledgements that report them. Thread-safe.
     */
    public Snapshot addSenderState(Snapshot snapshot) {
        if (!isTcpSender) {
            return snapshot;
        }
        List<Throughput> counts = new ArrayList<>();
        Metrics sum = Metrics.NONE;
        for (WorkerRole member : awaitMembers()) {
            Metrics state = Metrics.readFrom(member.getWorker().linkState);
            boolean carriesStream = flow.pattern() == TrafficPattern.STREAM && !flow.isMultiplexed();
            double sackedMessages = carriesStream
                    ? (double) Math.max(0, state.get(Metric.SACKED_BYTES))
                            / (flow.sizes().getTypicalMessageBytes() + MessageHeader.BYTES)
                    : 0;
            double mixedBytes = flow.sizes().mix() == null
                    ? 0
                    : sackedMessages * flow.sizes().getMeanSize(Role.INITIATOR);
            counts.add(snapshot.workers()
                    .get(counts.size())
                    .plusConcurrent(new Throughput(sackedMessages, 0, 0).withMixedBytes(mixedBytes)));
            sum = sum.plus(state);
        }
        return new Snapshot(snapshot.scheduleId(), snapshot.dueNs(), counts, sum);
    }

    /** Waits until every worker is set up. */
    List<R> awaitMembers() {
        return awaitAll(members);
    }

    /** Starts {@code task} on every worker's thread. */
    <T> List<CompletableFuture<T>> submitToAll(Function<R, T> task) {
        List<CompletableFuture<T>> results = new ArrayList<>();
        for (R member : awaitMembers()) {
            results.add(submit(results.size(), () -> task.apply(member)));
        }
        return results;
    }

    void runOnAll(Consumer<R> task) {
        awaitAll(submitToAll(member -> {
            task.accept(member);
            return true;
        }));
    }

    /** @throws Failure if any of {@code tasks} failed */
    <T> List<T> awaitAll(List<CompletableFuture<T>> tasks) {
        try {
            return tasks.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            throw getRootCause();
        }
    }

    private <T> CompletableFuture<T> submit(int index, Supplier<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Runnable runnable = () -> {
            try {
                result.complete(task.get());
            } catch (RuntimeException | Error e) {
                failTask(result, e);
            }
        };
        try {
            pluginThreads
                    .get(index)
                    .ifPresentOrElse(
                            thread -> thread.execute(runnable, hang -> failTask(result, hang)),
                            () -> executors.get(index).execute(runnable));
        } catch (OutOfMemoryError e) {
            failTask(result, ThreadLimit.read().createFailure());
        }
        return result;
    }

    private void failTask(CompletableFuture<?> task, Throwable cause) {
        Failure failure = Failure.of("a measuring thread failed", cause);
        if (!failure.equals(abortCause.getNow(null))) {
            workerFailure.complete(failure);
        }
        abort(failure);
        task.completeExceptionally(cause);
    }

    /** Returns only when no worker accesses its memory any more, except one that hangs in a plug-in and keeps its own. */
    @Override
    public void close() {
        cancelTasks();
        List<CompletableFuture<Boolean>> closed = new ArrayList<>();
        for (CompletableFuture<R> member : members) {
            closed.add(submit(closed.size(), () -> {
                        member.join().getWorker().close();
                        return true;
                    })
                    .exceptionally(neverSetUp -> false));
        }
        awaitAll(closed);
        memoryThreads.forEach(PluginThread::close);
        executors.forEach(ExecutorService::shutdown);
        threads.forEach(DaemonThreads::join);
    }
}
