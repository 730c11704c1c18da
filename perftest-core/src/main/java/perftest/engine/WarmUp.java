package perftest.engine;

import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.plan.FlowPlan;
import perftest.platform.jvm.JvmProbe;
import perftest.result.RunContext;
import perftest.spec.TrafficPattern;
import perftest.text.Units;

/**
 * Runs unmeasured rounds until both JVMs have compiled the measured code, and the path is known to be fast or slow.
 * Code that is already compiled needs only a short round, for the new connection's buffers and caches.
 */
final class WarmUp {
    private static final long ROUND_NS = 4 * Units.MILLISECOND_NS;

    /** Short messages have been through every buffer in this time, unless they stream into a network's queues. */
    private static final long SHORT_ROUND_NS = Units.MILLISECOND_NS;

    private static final long MAX_SHORT_ROUND_BYTES = 16 * Units.KIB;

    /** A round is extended by this much per connection, so that each has a few iterations, as in a trial. */
    private static final long CONNECTION_NS = 20_000;

    /** A stream that is paced this slowly would take long to get compiled, and keeps its schedule without that. */
    private static final long SLOW_PERIOD_NS = Units.MILLISECOND_NS;

    private static final long SLOW_STREAM_NS = 300 * Units.MILLISECOND_NS;

    /** A round that is this many times longer than its compilations was slowed by the path. */
    private static final int COMPILE_TIME_FACTOR = 20;

    private final FlowPlan flow;
    private final Function<Round, RoundResult> roundRunner;
    private final PathProfile path;
    private final RunContext context;

    WarmUp(FlowPlan flow, Function<Round, RoundResult> roundRunner, PathProfile path, RunContext context) {
        this.path = path;
        this.flow = flow;
        this.roundRunner = roundRunner;
        this.context = context;
    }

    /** Returns whether the code is compiled now. */
    boolean run(boolean wasWarm) {

        long minIterations = Objects.requireNonNullElse(flow.duration().minWarmUpIterations(), 0L);
        WarmUpPolicy policy = new WarmUpPolicy(wasWarm, flow.usesLibraryCode());
        long completedIterations = runUntilReady(policy, wasWarm && allowsShortRounds() ? SHORT_ROUND_NS : ROUND_NS);

        if (completedIterations < minIterations && !context.isStopRequested()) {
            var _ = roundRunner.apply(Round.createWarmUp(
                    flow, Round.Purpose.FULL_WARM_UP, minIterations - completedIterations, Units.UNLIMITED));
        }
        return policy.isReady();
    }

    private boolean allowsShortRounds() {
        return flow.sizes().maxMessageBytes() <= MAX_SHORT_ROUND_BYTES
                && !(flow.pattern() == TrafficPattern.STREAM && flow.transport().isNetwork());
    }

    /** Returns the iterations per thread. */
    private long runUntilReady(WarmUpPolicy policy, long minRoundNs) {
        long startNs = context.clock().nanoTime();
        long roundNs = minRoundNs
                + (flow.isMultiplexed() && !flow.isPacedStream()
                        ? CONNECTION_NS * flow.connections().count() / flow.threads()
                        : 0);
        long iterations = 0;
        double periodNs = flow.isPacedStream()
                ? Round.computePeriodNs(flow, flow.schedule().rate())
                : 0;
        long limitNs = periodNs >= SLOW_PERIOD_NS ? SLOW_STREAM_NS : Units.UNLIMITED;
        while ((!policy.isReady() || path.isUndetermined())
                && !path.isTooSlowForWarmUp()
                && context.clock().nanoTime() - startNs + (long) periodNs < limitNs
                && !context.isStopRequested()) {
            Round.Purpose purpose = policy.hasEnoughCalls() ? Round.Purpose.FULL_WARM_UP : Round.Purpose.JIT_WARM_UP;
            Round round = Round.createWarmUp(flow, purpose, Units.UNLIMITED, roundNs);
            RoundResult result = roundRunner.apply(round);
            long sentPerThread = result.delivery().sent() / flow.threads();
            long completed = (long) result.counts().iterations();
            long elapsedNs = result.toInterval(flow, round, path.roundTripNs)
                    .throughput()
                    .elapsedNs();
            iterations += sentPerThread;
            boolean peerCompiles =
                    isCompiling(result.metrics().of(flow.initiator().peer()));
            boolean compiling = peerCompiles || isCompiling(result.metrics().of(flow.initiator()));
            // A library that is not compiled yet is as slow as a slow path, but then the compilers are busy for much of
            // the round.
            long compileMs =
                    result.metrics().client().plus(result.metrics().server()).get(Metric.COMPILE_MS);
            boolean mayBeUncompiled =
                    compiling && elapsedNs < COMPILE_TIME_FACTOR * (ROUND_NS + compileMs * Units.MILLISECOND_NS);
            if (!mayBeUncompiled || !(flow.usesLibraryCode() || flow.isMultiplexed())) {
                // Each connection's last iteration ends after the round's duration.
                path.addRound(Math.max(2 * roundNs - minRoundNs, (long) periodNs), elapsedNs, completed);
            }
            if (compiling) {
                // With few cores, the compilers run only while the workers are idle. Only the local ones can be
                // awaited.
                LockSupport.parkNanos(peerCompiles ? ROUND_NS / 2 : 0);
                JvmProbe.awaitCompilers();
            }
            policy.addRound(
                    context.clock().nanoTime() - startNs,
                    result.burstCount(),
                    completed,
                    elapsedNs / Math.max(1, sentPerThread),
                    compiling);
        }
        return iterations;
    }

    private static boolean isCompiling(Metrics metrics) {
        return metrics.get(Metric.COMPILING) > 0 || metrics.get(Metric.COMPILE_MS) > 1;
    }
}
