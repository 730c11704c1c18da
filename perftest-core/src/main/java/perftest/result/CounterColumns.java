package perftest.result;

import java.util.List;
import perftest.measure.Metric;
import perftest.spec.Column;
import perftest.spec.Side;

/** Maps a counter to the columns that report it per message. */
public record CounterColumns(Metric metric, Column client, Column server) {
    public static final List<CounterColumns> ALL = List.of(
            new CounterColumns(Metric.INSTRUCTIONS, Column.CLIENT_INSTRUCTIONS, Column.SERVER_INSTRUCTIONS),
            new CounterColumns(Metric.CYCLES, Column.CLIENT_CYCLES, Column.SERVER_CYCLES),
            new CounterColumns(Metric.BRANCHES, Column.CLIENT_BRANCHES, Column.SERVER_BRANCHES),
            new CounterColumns(Metric.CPU_NS, Column.CLIENT_CPU_NS, Column.SERVER_CPU_NS),
            new CounterColumns(Metric.CONTEXT_SWITCHES, Column.CLIENT_CONTEXT_SWITCHES, Column.SERVER_CONTEXT_SWITCHES),
            new CounterColumns(Metric.PAGE_FAULTS, Column.CLIENT_PAGE_FAULTS, Column.SERVER_PAGE_FAULTS),
            new CounterColumns(Metric.ALLOCATED_BYTES, Column.CLIENT_ALLOCATED_BYTES, Column.SERVER_ALLOCATED_BYTES),
            new CounterColumns(Metric.GC_PAUSES, Column.CLIENT_GC_PAUSES, Column.SERVER_GC_PAUSES));

    public Column getColumn(Side side) {
        return side == Side.CLIENT ? client : server;
    }
}
