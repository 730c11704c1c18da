package perftest.measure;

import java.util.function.ObjLongConsumer;

/** A source of {@link Metric}s. */
public interface Probe extends AutoCloseable {
    /** Passes the current value of each of its metrics to {@code sink}; a negative value is absent. */
    void read(ObjLongConsumer<Metric> sink);

    /**
     * Takes the reading at the start of a measurement window.
     *
     * @param measured false in warm-up, where an expensive reading would slow the short rounds
     */
    default void open(ObjLongConsumer<Metric> sink, boolean measured) {
        read(sink);
    }

    @Override
    default void close() {}
}
