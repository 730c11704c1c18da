package perftest.run;

import java.util.List;
import perftest.io.TextOutput;
import perftest.report.Report;
import perftest.report.file.CsvFile;
import perftest.report.file.HistogramLog;
import perftest.report.file.IntervalFile;
import perftest.report.file.JsonFile;
import perftest.report.file.TimelineFile;
import perftest.report.html.HtmlReport;
import perftest.report.plot.PlotReport;
import perftest.report.table.BandwidthUnit;
import perftest.report.table.BriefTable;
import perftest.report.table.PlainTable;
import perftest.report.table.TableStyle;

/** The reports that {@link PlanRunner} can write. */
public enum ReportFormat {
    /** The command's table with {@code -f}. */
    TABLE,
    /** The command's table with {@code -f --brief}. */
    BRIEF_TABLE,
    CSV,
    JSON,
    HTML,
    HISTOGRAM_LOG,
    /** The OpenCL events, as CSV. */
    TIMELINE,
    /** A row for each flow and interval, as CSV. */
    INTERVALS,
    /** The figure of {@code --plot}, as SVG. Nothing is written if no test has a value. */
    PLOT;

    public Report createReport(TextOutput output, RunPlan plan) {
        TableStyle style =
                new TableStyle(true, false, false, plan.isLatencyOnly(), plan.getMaxNameWidth(), BandwidthUnit.BYTES);
        return switch (this) {
            case TABLE -> new PlainTable(output, style);
            case BRIEF_TABLE -> new BriefTable(output, style);
            case CSV -> new CsvFile(output);
            case JSON -> new JsonFile(output);
            case HTML -> new HtmlReport(output, List.of("run"));
            case HISTOGRAM_LOG -> new HistogramLog(output);
            case INTERVALS -> new IntervalFile(output);
            case PLOT -> PlotReport.createSvg(output, BandwidthUnit.BYTES, List.of("run"), _ -> {});
            case TIMELINE -> new TimelineFile(output);
        };
    }
}
