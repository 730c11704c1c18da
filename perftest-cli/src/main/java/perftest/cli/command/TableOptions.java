package perftest.cli.command;

import com.beust.jcommander.Parameter;
import perftest.cli.console.Terminal;
import perftest.report.Report;
import perftest.report.table.BandwidthUnit;
import perftest.report.table.BriefTable;
import perftest.report.table.CsvTable;
import perftest.report.table.PairTable;
import perftest.report.table.PlainTable;
import perftest.report.table.TableStyle;
import perftest.spec.InputException;

/** The table options that a run and {@code report} share. */
final class TableOptions {
    static final String CATEGORY = "Table";

    @Parameter(
            order = 30,
            category = CATEGORY,
            names = "--brief",
            description = "print one line of at most 80 columns per result")
    boolean brief;

    @Parameter(
            order = 31,
            category = CATEGORY,
            names = "--units",
            placeholder = "UNIT",
            description = "bytes (MiB/s, default) or bits (Mbit/s)")
    BandwidthUnit unit = BandwidthUnit.BYTES;

    @Parameter(
            order = 32,
            category = CATEGORY,
            names = {"-N", "--numeric"},
            description = "print thousands separators")
    boolean grouped;

    @Parameter(
            order = 33,
            category = CATEGORY,
            names = {"-X", "--extra"},
            description = "also print percentiles, TCP state and bottleneck")
    boolean extra;

    @Parameter(
            order = 35,
            category = CATEGORY,
            names = {"-f", "--final"},
            description = "print final rows only")
    boolean finalOnly;

    @Parameter(
            order = 36,
            category = CATEGORY,
            names = {"-v", "--csv-table"},
            description = "print the table as CSV")
    boolean csvTable;

    /** @param mixesPercentiles whether the tests have different {@code -R} values */
    void validate(boolean mixesPercentiles) {
        if (csvTable && brief) {
            throw new InputException("give only one of -v and --brief");
        } else if (csvTable && mixesPercentiles) {
            throw new InputException("-v has one percentile column, and this plan mixes -R values; use --csv FILE");
        }
    }

    /** Returns whether an option that only a table of rows has was given. {@code check} takes none of them. */
    boolean hasRowStyle() {
        return hasLayoutOption() || unit != BandwidthUnit.BYTES;
    }

    /** Returns whether an option asks for the table. {@code --units} does not, as it also applies to a plot. */
    boolean isTableRequested() {
        return hasLayoutOption() || extra;
    }

    private boolean hasLayoutOption() {
        return brief || grouped || finalOnly || csvTable;
    }

    /** Returns the brief table if the terminal is too narrow for UCX's. */
    Report createTable(Terminal terminal, boolean omitsProgress, boolean latencyOnly, int maxNameWidth) {
        if (csvTable) {
            return new CsvTable(terminal.getStandardOutput(), omitsProgress, unit);
        }
        TableStyle style = new TableStyle(omitsProgress, grouped, extra, latencyOnly, maxNameWidth, unit);
        return brief || terminal.getWidth().orElse(PlainTable.WIDTH) < PlainTable.WIDTH
                ? new BriefTable(terminal.getStandardOutput(), style)
                : new PlainTable(terminal.getStandardOutput(), style);
    }

    Report createPairTable(Terminal terminal) {
        return csvTable
                ? new CsvTable(terminal.getStandardOutput(), true, unit)
                : new PairTable(terminal.getStandardOutput(), unit, extra);
    }
}
