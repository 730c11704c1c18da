package perftest.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.plan.FlowPlan;
import perftest.spec.LatencyKind;
import perftest.spec.Side;
import perftest.text.Names;
import perftest.text.Units;

/** Interference during a measurement. A cause is reported only if it can have changed the value. */
public final class Disturbances {
    /** The values of the column {@code disturbed}. */
    public static final String PLACEMENT = "placement";

    private static final String JIT = "jit";

    private static final int MIN_COMPILE_MS = 3;

    /** A fraction of the measurement window. Background compilation of output and heartbeat code stays below it. */
    private static final double MIN_LOST_FRACTION = 0.05;

    /** The kernel does some of a test's network processing in kernel threads, up to 8% of a loopback stream. */
    private static final double MIN_NETWORK_DELAY_FRACTION = 0.15;

    /** In a path-limited test, the socket buffers absorb a smaller fraction of lost CPU time. */
    private static final double PATH_BOUND_LOST_FRACTION = 0.5;

    /** Steal is counted in ticks of 10 ms, and the readings lie slightly outside the measurement window. */
    private static final long MIN_LOST_NS = 20 * Units.MILLISECOND_NS;

    /** The wake-up latency allowed per time slice, which is inherent in a test that sleeps. */
    private static final long WAKE_UP_NS = 50_000;

    /** In a CPU-bound stream, one end waits for less than this fraction of the time. */
    private static final double PATH_BOUND_WAIT_FRACTION = 0.3;

    /** Round trips whose mean is within this factor of their minimum were not significantly delayed. */
    private static final double MAX_UNDISTURBED_MEAN_RATIO = 1.03;

    /** Under load, a median above this is queueing delay: several times the delay that a host can add. */
    private static final double MIN_QUEUED_MEDIAN_US = 10_000;

    /** A 99th percentile this many times the median consists of requests that queued. */
    private static final int TAIL_FACTOR = 10;

    private static final double TAIL_FRACTION = 0.01;

    final List<String> warnings = new ArrayList<>();
    final List<String> causes = new ArrayList<>();
    private final FlowPlan flow;
    private final Measurement measurement;
    private final PeerMetrics metrics;
    private final boolean pathBound;

    private Disturbances(FlowPlan flow, Measurement measurement) {
        this.flow = flow;
        this.measurement = measurement;
        metrics = measurement.metrics();
        if (flow.latencyKind() == LatencyKind.SEND_OVERHEAD) {
            pathBound = (flow.transport().isNetwork() || flow.isPaced())
                    && Stream.of(Side.values())
                            .allMatch(side -> metrics.of(side).get(Metric.WAITED_NS)
                                    >= PATH_BOUND_WAIT_FRACTION * measurement.getThreadNs(flow, side));
        } else {
            pathBound = flow.transport().isNetwork()
                    && (measurement.getRowValues(flow).meanUs()
                                    <= MAX_UNDISTURBED_MEAN_RATIO
                                            * measurement.samples().getPercentileUs(0)
                            || (flow.hasLoad() && measurement.samples().getPercentileUs(50) >= MIN_QUEUED_MEDIAN_US))
                    && measurement.samples().getCount() > 1;
        }
    }

    /** Returns whether a retry, in the run's CPU placement, could give a different value. */
    public static boolean isPlacementDisturbed(FlowPlan flow, Measurement measurement, CpuPlacement placement) {
        return placement.hasMoved() && !new Disturbances(flow, measurement).pathBound;
    }

    /** Returns whether a retry, with more of the code compiled, could give a different value. */
    public static boolean isJitDisturbed(FlowPlan flow, Measurement measurement) {
        return new Disturbances(flow, measurement).hasCompiled();
    }

    static Disturbances of(
            FlowPlan flow, Measurement measurement, Conditions conditions, Optional<CpuPlacement> placement) {
        Disturbances disturbances = new Disturbances(flow, measurement);
        if (disturbances.hasCompiled()) {
            disturbances.causes.add(JIT);
        }
        for (Side side : Side.values()) {
            disturbances.checkJvmActivity(side, flow.latencyKind() == LatencyKind.SEND_OVERHEAD);
        }
        placement
                .filter(cpus -> isPlacementDisturbed(flow, measurement, cpus))
                .ifPresent(disturbances::addPlacementWarning);
        boolean throttled = disturbances.checkLostCpuTime(
                endMetrics -> endMetrics.get(Metric.THROTTLED_NS),
                MIN_LOST_FRACTION,
                "CPU quota throttled it",
                "raise the quota");
        disturbances.checkLostCpuTime(
                endMetrics -> endMetrics.get(Metric.STEAL_NS),
                MIN_LOST_FRACTION,
                "CPU was stolen by the hypervisor (steal time)",
                "use a less loaded host, or dedicated CPUs");
        if (disturbances.metrics.sharedCpu() && !disturbances.pathBound) {
            disturbances.warnings.add(
                    "the two ends shared a core; pin them to separate cores with -c and --server-cpus");
        } else if (!throttled && !conditions.cpuOversubscribed()) {
            disturbances.checkLostCpuTime(
                    endMetrics -> (endMetrics.get(Metric.RUN_DELAY_NS)
                                    - WAKE_UP_NS * Math.max(0, endMetrics.get(Metric.TIME_SLICES)))
                            / flow.threads(),
                    flow.transport().isNetwork() ? MIN_NETWORK_DELAY_FRACTION : MIN_LOST_FRACTION,
                    "measuring thread was preempted by other tasks",
                    "stop other workloads, or pin the test to idle CPUs");
        }
        return disturbances;
    }

    private void addPlacementWarning(CpuPlacement placement) {
        causes.add(PLACEMENT);
        warnings.add("the CPU placement changed: the core-to-core latency was " + placement.beforeNs()
                + " ns before this test and "
                + placement.afterNs() + " ns after it, against " + placement.referenceNs()
                + " ns for the run, so the row is not comparable; raise --retries, or use dedicated CPUs");
    }

    /** Returns the time that an end's counters cover, per thread. */
    private double getCountedNs(Side side) {
        return measurement.getThreadNs(flow, side) / flow.threads();
    }

    private boolean hasCompiled() {
        return Stream.of(Side.values()).anyMatch(this::hasCompiled);
    }

    private boolean hasCompiled(Side side) {
        return !pathBound
                && metrics.of(side).get(Metric.COMPILE_MS)
                        >= Math.max(MIN_COMPILE_MS, getCountedNs(side) / 1e6 * MIN_LOST_FRACTION);
    }

    private void checkJvmActivity(Side side, boolean isStream) {
        Metrics endMetrics = metrics.of(side);
        if (hasCompiled(side)) {
            warnings.add("the " + Names.of(side) + "'s JIT compiled for " + endMetrics.get(Metric.COMPILE_MS)
                    + " ms during measurement; "
                    + (flow.duration().warmsUp() ? "measure longer with --duration" : "omit -w 0"));
        }
        // A single pause can determine the maximum latency.
        if (endMetrics.get(Metric.GC_PAUSES) > 0 && !(pathBound && isStream)) {
            warnings.add("the " + Names.of(side) + "'s garbage collector ran during measurement (pauses: "
                    + endMetrics.get(Metric.GC_PAUSES) + ", " + endMetrics.get(Metric.GC_MS)
                    + " ms in total); enlarge the young generation with --jvm=-Xmn1g");
        }
    }

    /** Warns about the end that lost more CPU time, and returns whether that time reached the threshold. */
    private boolean checkLostCpuTime(ToLongFunction<Metrics> lostNs, double minFraction, String cause, String remedy) {
        Side side =
                lostNs.applyAsLong(metrics.server()) > lostNs.applyAsLong(metrics.client()) ? Side.SERVER : Side.CLIENT;
        double countedNs = getCountedNs(side);
        // The scheduler's counters are read slightly outside that time.
        double lostTimeNs = Math.min(countedNs, (double) lostNs.applyAsLong(metrics.of(side)));
        boolean explainsTail = explainsTail(lostTimeNs);
        if (!explainsTail
                && lostTimeNs
                        < Math.max(MIN_LOST_NS, countedNs * (pathBound ? PATH_BOUND_LOST_FRACTION : minFraction))) {
            return false;
        }
        return warnings.add("the " + Names.of(side) + "'s " + cause + " for " + Math.round(lostTimeNs / 1e6) + " ms of "
                + Math.round(countedNs / 1e6) + " ms"
                + (explainsTail ? ", which is enough to explain the 99th percentile" : "") + "; " + remedy);
    }

    /** At a fixed rate, a stall delays every request scheduled during it, so a short stall can determine p99. */
    private boolean explainsTail(double lostNs) {
        double tailUs = measurement.samples().getPercentileUs(99);
        return flow.schedulesRequests()
                && tailUs >= TAIL_FACTOR * measurement.samples().getPercentileUs(50)
                && lostNs
                        >= Math.max(
                                1e3 * tailUs,
                                TAIL_FRACTION * measurement.total().elapsedNs());
    }
}
