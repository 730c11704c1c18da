package perftest.session.cpu;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import perftest.analysis.CpuPlacement;
import perftest.platform.cpu.CoreLatencyProbe;
import perftest.platform.cpu.CpuList;
import perftest.text.Units;

/** Reads the latency between the two ends' CPUs around each test of a session. No worker may run during a reading. */
public final class PlacementMonitor {
    /** A reading takes a millisecond, so the one after a test also serves a test that starts within this time. */
    private static final long MAX_AGE_NS = 5 * Units.MILLISECOND_NS;

    /** Tests that the user pinned to other CPUs are expected to have another distance, so each placement has a reference. */
    private final Map<List<Integer>, RunPlacement> references = new HashMap<>();

    private final BiFunction<CpuList, CpuList, OptionalLong> probe;

    private List<Object> lastKey = List.of();
    private OptionalLong lastLatencyNs = OptionalLong.empty();
    private long lastReadNs;

    public PlacementMonitor() {
        this(CoreLatencyProbe::measureLatencyNs);
    }

    PlacementMonitor(BiFunction<CpuList, CpuList, OptionalLong> probe) {
        this.probe = probe;
    }

    /** Empty unless the ends have CPUs of their own. */
    public OptionalLong readBefore(CpuPlan cpus) {
        return lastKey.equals(getKey(cpus)) && System.nanoTime() - lastReadNs < MAX_AGE_NS
                ? lastLatencyNs
                : readLatency(cpus);
    }

    /**
     * Returns the test's placement; empty unless both readings succeeded.
     *
     * @param warnings receives the warning of {@link RunPlacement#acceptTest}, if there is one
     */
    public Optional<CpuPlacement> readAfter(CpuPlan cpus, OptionalLong beforeNs, Consumer<String> warnings) {
        OptionalLong afterNs = readLatency(cpus);
        if (beforeNs.isEmpty() || afterNs.isEmpty()) {
            return Optional.empty();
        }
        RunPlacement run = getReference(cpus);
        run.addReading(beforeNs.getAsLong());
        CpuPlacement placement = new CpuPlacement(
                run.addReading(afterNs.getAsLong()), beforeNs.getAsLong(), afterNs.getAsLong(), () -> isRestored(cpus));
        if (!placement.hasMoved()) {
            run.acceptTest().ifPresent(warnings);
        }
        return Optional.of(placement);
    }

    private boolean isRestored(CpuPlan cpus) {
        return readLatency(cpus).stream()
                .anyMatch(latencyNs -> CpuPlacement.areEqual(getReference(cpus).addReading(latencyNs), latencyNs));
    }

    /** The probe measures between each end's first CPU. All automatically chosen CPUs share one key. */
    private RunPlacement getReference(CpuPlan cpus) {
        return references.computeIfAbsent(
                List.of(
                        cpus.clientIsChosen() ? -1 : cpus.client().getCpuIds().getFirst(),
                        cpus.serverIsChosen() ? -1 : cpus.server().getCpuIds().getFirst()),
                _ -> new RunPlacement());
    }

    private OptionalLong readLatency(CpuPlan cpus) {
        boolean areSeparate = !cpus.client().isAny() && !cpus.server().isAny() && !cpus.oversubscribed();
        lastLatencyNs = areSeparate ? probe.apply(cpus.client(), cpus.server()) : OptionalLong.empty();
        lastKey = getKey(cpus);
        lastReadNs = System.nanoTime();
        return lastLatencyNs;
    }

    private static List<Object> getKey(CpuPlan cpus) {
        return List.of(cpus.client().getCpuIds(), cpus.server().getCpuIds(), cpus.oversubscribed());
    }
}
