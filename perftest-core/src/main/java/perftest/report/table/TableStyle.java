package perftest.report.table;

/**
 * The layout options of the table on standard output.
 *
 * @param latencyOnly whether every test is a ping-pong or a request
 * @param maxNameWidth the length of the longest row name
 */
public record TableStyle(
        boolean finalOnly, boolean grouped, boolean extra, boolean latencyOnly, int maxNameWidth, BandwidthUnit unit) {}
