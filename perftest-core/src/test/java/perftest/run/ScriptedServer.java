package perftest.run;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import perftest.analysis.Conditions;
import perftest.analysis.CpuPlacement;
import perftest.analysis.Measurements;
import perftest.analysis.TrialSource;
import perftest.measure.DeviceEvent;
import perftest.measure.Measurement;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CpuList;
import perftest.report.CompositeReport;
import perftest.report.Report;
import perftest.result.Observer;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.spec.Column;
import perftest.text.Units;

/** Runs a plan on scripted trials, and identifies each test by its size. A trial takes 100 ms of a mock clock. */
final class ScriptedServer implements ServerConnection {
    /** The size of each trial that has started. */
    final List<Long> trialSizes = new ArrayList<>();

    final List<Result> results = new ArrayList<>();
    final List<String> notices = new ArrayList<>();
    final Map<String, String> machine = new HashMap<>(Map.of("host", "node2", "version", "1", "kernel", "6.1"));

    /** Maps a size and the number of a trial of that size to a latency in nanoseconds. */
    LongBinaryOperator latencyNs = (size, trialNumber) -> 100 * size + trialNumber;

    /** Receives the number of each trial within the run. It may throw, or request a stop. */
    IntConsumer trialHook = _ -> {};

    /** The number of the trial, within the run, during which the CPUs move. */
    int movedTrialNumber;

    boolean stopRequested;
    boolean connected;
    private long nowNs;

    RunStatus run(RunPlan plan, PlanRunner runner) {
        try (CompositeReport reports = new CompositeReport(() -> stopRequested = true)) {
            return runner.addReport(new Report() {
                        @Override
                        public void result(Result result) {
                            results.add(result);
                        }

                        @Override
                        public void close() {}
                    })
                    .setStopRequest(() -> stopRequested)
                    .setNoticeListener(notices::add)
                    .run(
                            new ServerTarget(
                                    plan,
                                    this,
                                    RunContext.of(() -> stopRequested).withClock(() -> nowNs)),
                            reports);
        }
    }

    List<String> listColumn(Column column) {
        return results.stream().map(result -> result.text(column)).toList();
    }

    @Override
    public Map<String, String> connect() {
        connected = true;
        return machine;
    }

    @Override
    public TrialSource open(TestPlan plan, Observer listener) {
        long size = plan.getPrimaryFlow().sizes().request().size();
        return new TrialSource() {
            @Override
            public List<Measurement> runTrial() {
                nowNs += 100 * Units.MILLISECOND_NS;
                trialSizes.add(size);
                listener.onDeviceEvent(new DeviceEvent("SIZE" + size, 0, 1000, DeviceEvent.NO_GAP, size));
                trialHook.accept(trialSizes.size());
                long nanos = latencyNs.applyAsLong(size, Collections.frequency(trialSizes, size));
                return IntStream.range(0, plan.getResultCount())
                        .mapToObj(_ -> Measurements.createUniform(100, 200 * nanos, nanos))
                        .toList();
            }

            @Override
            public List<Conditions> finish() {
                return Collections.nCopies(plan.getResultCount(), Measurements.DEFAULT_CONDITIONS);
            }

            @Override
            public Optional<CpuPlacement> getPlacement() {
                return Optional.of(
                        new CpuPlacement(40, 40, trialSizes.size() == movedTrialNumber ? 200 : 40, () -> true));
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public CpuList getPermittedCpus() {
        return CpuList.readPermitted();
    }

    @Override
    public boolean isServerStopping() {
        return false;
    }

    @Override
    public void abort() {}

    @Override
    public void disconnect() {}
}
