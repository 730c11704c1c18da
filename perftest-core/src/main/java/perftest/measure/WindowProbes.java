package perftest.measure;

import java.util.Arrays;
import java.util.List;
import java.util.function.ObjLongConsumer;

/**
 * Reads one thread's probes at the start and end of a measurement window. Slow probes are read first at the start and
 * last at the end, so that the fast probes exclude their overhead.
 */
public final class WindowProbes implements AutoCloseable {
    private final List<Probe> slowProbes;
    private final List<Probe> fastProbes;
    private final long[] readings = new long[Metric.values().length];
    private final ObjLongConsumer<Metric> sink = this::recordValue;

    public WindowProbes(List<Probe> slowProbes, List<Probe> fastProbes) {
        this.slowProbes = slowProbes;
        this.fastProbes = fastProbes;
    }

    /** @param measured false in warm-up */
    public Metrics open(boolean measured) {
        Arrays.fill(readings, Metrics.ABSENT);
        slowProbes.forEach(probe -> probe.open(sink, measured));
        return reopen();
    }

    /** Reads the fast probes again, for a measurement window that starts later than {@link #open}. */
    public Metrics reopen() {
        fastProbes.forEach(probe -> probe.open(sink, true));
        return toMetrics();
    }

    public Metrics end() {
        for (int i = fastProbes.size() - 1; i >= 0; i--) {
            fastProbes.get(i).read(sink);
        }
        slowProbes.forEach(probe -> probe.read(sink));
        return toMetrics();
    }

    private void recordValue(Metric metric, long value) {
        readings[metric.ordinal()] = value;
    }

    private Metrics toMetrics() {
        return Metrics.of(metric -> readings[metric.ordinal()]);
    }

    @Override
    public void close() {
        fastProbes.forEach(Probe::close);
        slowProbes.forEach(Probe::close);
    }
}
