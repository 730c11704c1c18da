package perftest.report.plot;

import java.util.List;

/**
 * An axis of a {@link Chart}.
 *
 * @param name the quantity, without its unit
 * @param categories the label of each index; empty if the axis is numeric
 */
public record Axis(String name, Unit unit, Scale scale, List<String> categories) {

    /** The unit of the model's values. A renderer chooses the prefix. */
    public enum Unit {
        NONE,
        BYTES,
        MICROSECONDS,
        SECONDS,
        MIB_S,
        MSG_S,
        BIT_S,
        PERCENT,
        /** A percentile as -log10(1 - rank), so that 2 is 99%. */
        NINES
    }

    public enum Scale {
        /** Linear, from 0. */
        LINEAR,
        /** As {@link #LOG}, but a linear axis need not include 0. */
        FITTED,
        INTEGER,
        /** Logarithmic if the range is wide. */
        LOG,
        /** As {@link #LOG}, with the measured values as ticks. */
        SWEPT
    }

    static Axis of(String name, Unit unit, Scale scale) {
        return new Axis(name, unit, scale, List.of());
    }

    static Axis ofCategories(String name, List<String> categories) {
        return new Axis(name, Unit.NONE, Scale.INTEGER, categories);
    }
}
