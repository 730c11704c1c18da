package perftest.session;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import perftest.engine.FlowInitiator.TrialEnd;
import perftest.engine.MeasurementBarrier;
import perftest.platform.jvm.DaemonThreads;
import perftest.spec.Failure;

/** One trial of several flows, each on its own thread, with a common measurement window. */
final class ConcurrentTrial {
    private record Member(MeasurementBarrier barrier, CompletableFuture<TrialEnd> end) {}

    private final CompletableFuture<Failure> failure = new CompletableFuture<>();
    private final List<Thread> threads = new ArrayList<>();

    /**
     * Returns the {@link TrialEnd} of each direction, followed by that of each load.
     *
     * @param directions each measures one of the test's own flows
     * @param startBarrier synchronizes the window with the tests of other clients
     * @param forwardStop forwards a stop request to the remote initiators
     * @param abort stops every flow
     */
    List<TrialEnd> run(
            List<Function<MeasurementBarrier, TrialEnd>> directions,
            List<Function<MeasurementBarrier, TrialEnd>> loads,
            @Nullable StartBarrier startBarrier,
            Runnable forwardStop,
            Consumer<Failure> abort) {
        try {
            List<Member> background = loads.stream().map(this::startRampUp).toList();
            openWindow(background, null);
            awaitAll(background, load -> load.barrier.measured());

            List<Member> measured = directions.stream().map(this::startRampUp).toList();
            openWindow(measured, startBarrier);
            // After a stop request, one direction must not be measured alone.
            await(CompletableFuture.anyOf(
                    measured.stream().map(flow -> flow.barrier.measured()).toArray(CompletableFuture<?>[]::new)));
            forwardStop.run();
            awaitAll(measured, flow -> flow.barrier.measured());

            List<TrialEnd> ends = new ArrayList<>(drain(measured));
            ends.addAll(drain(background));
            return ends;
        } catch (Failure e) {
            abort.accept(e);
            throw e;
        } finally {
            threads.forEach(DaemonThreads::join);
        }
    }

    private Member startRampUp(Function<MeasurementBarrier, TrialEnd> flow) {
        Member member = new Member(MeasurementBarrier.of(true), new CompletableFuture<>());
        threads.add(DaemonThreads.start("perftest-flow", () -> {
            try {
                member.end.complete(flow.apply(member.barrier));
                member.barrier.measured().complete(true);
            } catch (RuntimeException | Error e) {
                failure.complete(Failure.of("cannot run a flow", e));
            }
        }));
        return member;
    }

    /** Opens in reverse order, so that the message to the server's flow leaves before the client's fills the path. */
    private void openWindow(List<Member> flows, @Nullable StartBarrier startBarrier) {
        long requestedNs =
                awaitAll(flows, flow -> flow.barrier.steady()).stream().reduce(0L, Math::max);
        long durationNs = startBarrier == null ? requestedNs : await(startBarrier.arrive(requestedNs));
        flows.reversed().forEach(flow -> flow.barrier.opened().complete(durationNs));
    }

    private List<TrialEnd> drain(List<Member> flows) {
        flows.forEach(flow -> flow.barrier.closed().complete(true));
        return awaitAll(flows, Member::end);
    }

    private <T> List<T> awaitAll(List<Member> flows, Function<Member, CompletableFuture<T>> step) {
        return flows.stream().map(step).map(this::await).toList();
    }

    private <T> T await(CompletableFuture<T> step) {
        CompletableFuture.anyOf(step, failure).join();
        if (failure.isDone()) {
            throw failure.join();
        }
        return step.join();
    }
}
