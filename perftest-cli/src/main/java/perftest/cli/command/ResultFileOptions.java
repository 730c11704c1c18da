package perftest.cli.command;

import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParametersDelegate;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import perftest.cli.console.Terminal;
import perftest.io.TextOutput;
import perftest.report.CompositeReport;
import perftest.report.Report;
import perftest.report.file.CsvColumns;
import perftest.report.file.CsvFile;
import perftest.report.file.HistogramLog;
import perftest.report.file.JsonFile;
import perftest.run.OutputFiles;
import perftest.run.RunPlan;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.text.Text;

/** The options that name result files. */
final class ResultFileOptions {
    static final String CATEGORY = "Result files (- is standard output, instead of the table)";

    @Parameter(
            order = 40,
            category = CATEGORY,
            names = "--csv",
            placeholder = "FILE",
            description = "write a row for each test")
    @Nullable
    String csv;

    @Parameter(
            order = 41,
            category = CATEGORY,
            names = "--columns",
            placeholder = "A,B,C",
            description = "the columns of --csv: result columns, levels, or run")
    @Nullable
    String columns;

    @Parameter(
            order = 42,
            category = CATEGORY,
            names = "--json",
            placeholder = "FILE",
            description = "save the run, for report, compare and publish")
    @Nullable
    String json;

    @Parameter(
            order = 43,
            category = CATEGORY,
            names = "--hlog",
            placeholder = "FILE",
            description = "write an HdrHistogram interval log")
    @Nullable
    String hlog;

    @Parameter(
            order = 44,
            category = CATEGORY,
            names = "--html",
            placeholder = "FILE",
            description = "write a self-contained page with charts")
    @Nullable
    String html;

    @ParametersDelegate
    final PlotOption plot = new PlotOption();

    private boolean usesStandardOutput;

    /** Adds a report for each file that was named. */
    void addReports(
            CompositeReport reports,
            List<CsvColumns.Run> runs,
            Function<TextOutput, Report> htmlReport,
            OutputFiles files,
            Terminal terminal) {
        CsvColumns csvColumns = parseColumns(runs);
        addReport(reports, out -> new CsvFile(out, csvColumns), csv, open("--csv", csv, files, terminal));
        addReport(reports, JsonFile::new, json, open("--json", json, files, terminal));
        addReport(reports, HistogramLog::new, hlog, open("--hlog", hlog, files, terminal));
        addReport(reports, htmlReport, html, open("--html", html, files, terminal));
    }

    /** Returns the only run of a command that runs {@code plan}. */
    List<CsvColumns.Run> describeRun(RunPlan plan) {
        return List.of(new CsvColumns.Run(
                json == null ? null : getRunName(json), plan.getTests().getLevelNames()));
    }

    CsvColumns parseColumns(List<CsvColumns.Run> runs) {
        if (columns == null) {
            return CsvColumns.ALL;
        } else if (csv == null) {
            throw new InputException(
                    "--columns selects the columns of --csv; add --csv FILE, or --csv - to print them");
        }
        return Arguments.parseValue("--columns", columns, text -> CsvColumns.parse(text, runs));
    }

    /** Returns the name of the run that {@code file} holds: its base name. */
    static String getRunName(String file) {
        return file.substring(file.lastIndexOf('/') + 1).replaceFirst("\\.jsonl?$", "");
    }

    static void addReport(
            CompositeReport reports,
            Function<TextOutput, Report> format,
            @Nullable String name,
            @Nullable TextOutput output) {
        if (output != null) {
            try {
                reports.add(format.apply(output));
            } catch (OutOfMemoryError e) {
                output.discard();
                throw new Failure("cannot write " + name, e);
            }
        }
    }

    /** Returns null if {@code name} is null. */
    @Nullable
    TextOutput open(String spelling, @Nullable String name, OutputFiles files, Terminal terminal) {
        return name == null ? null : Arguments.parseValue(spelling, name, _ -> openOutput(name, files, terminal));
    }

    boolean usesStandardOutput() {
        return usesStandardOutput;
    }

    private TextOutput openOutput(String name, OutputFiles files, Terminal terminal) {
        if (name.matches("-|/dev/stdout|/(dev|proc/self)/fd/1")) {
            if (usesStandardOutput) {
                throw new InputException("another result file already uses standard output");
            }
            usesStandardOutput = true;
            return terminal.getStandardOutput();
        } else if (name.isEmpty() || name.startsWith("-")) {
            throw new InputException(Text.quote(name) + " is not a file name; is the value missing?");
        }
        return files.open(Path.of(name));
    }
}
