package perftest.report.plot;

import java.util.List;

/**
 * The rows of one test at several values of a dimension. No run has two rows with the same value.
 *
 * @param test a label that is distinct among the sweeps of {@code dimension}
 */
record Sweep(Dimension dimension, String test, List<Row> rows) {}
