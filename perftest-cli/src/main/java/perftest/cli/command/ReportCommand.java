package perftest.cli.command;

import com.beust.jcommander.ParametersDelegate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.cli.console.ExitCode;
import perftest.cli.console.Terminal;
import perftest.report.CompositeReport;
import perftest.report.Report;
import perftest.report.file.CsvColumns;
import perftest.report.file.SavedRun;
import perftest.report.html.HtmlReport;
import perftest.run.OutputFiles;
import perftest.spec.Failure;
import perftest.spec.InputException;

/** {@code perftest report}: writes reports from saved runs. */
public final class ReportCommand extends Subcommand {
    @ParametersDelegate
    final ResultFileOptions files = new ResultFileOptions();

    @ParametersDelegate
    final TableOptions table = new TableOptions();

    private @Nullable OutputFiles outputFiles;

    @Override
    String getUsage() {
        return """
                Usage: perftest report RUN.json... [--html FILE] [--csv FILE] [--plot FILE.svg]
                Writes result files from saved runs. With no output file, or with a table
                option other than --units, it prints their table.
                """;
    }

    @Override
    ExitCode execute(List<String> operands, Terminal terminal) {
        if (operands.isEmpty()) {
            throw createUsageError("expected a saved run");
        } else if (operands.size() > 1 && files.json != null) {
            throw new InputException("--json holds one run, and " + operands.size() + " were given");
        }
        try {
            writeReports(operands, terminal);
            return ExitCode.OK;
        } catch (OutOfMemoryError e) {
            throw new Failure("cannot report on " + String.join(", ", operands), e);
        } finally {
            // The runs are unreachable here, so there is heap to roll the files back.
            Optional.ofNullable(outputFiles).ifPresent(OutputFiles::discardUnfinished);
        }
    }

    private void writeReports(List<String> operands, Terminal terminal) {
        List<SavedRun> runs =
                operands.stream().map(file -> readRun(file, terminal)).toList();
        if (runs.stream().allMatch(saved -> saved.results().isEmpty())) {
            throw new Failure("no results in " + String.join(", ", operands));
        }
        SavedTables tables = new SavedTables(runs, table, terminal);
        tables.validate();
        CompositeReport reports = new CompositeReport(() -> {});
        outputFiles =
                terminal.createOutputFiles(runs.stream().map(SavedRun::file).toList());
        List<String> runNames = listRunNames(runs);
        files.addReports(
                reports,
                IntStream.range(0, runs.size())
                        .mapToObj(index -> new CsvColumns.Run(
                                runNames.get(index), runs.get(index).run().levels()))
                        .toList(),
                out -> new HtmlReport(out, runNames).compareRuns(runs),
                outputFiles,
                terminal);
        Report figure = files.plot.createReport(files, outputFiles, terminal, table.unit, runNames, message -> {
            throw new Failure(message);
        });
        replayRuns(runs, reports);
        boolean writesFile =
                Stream.of(files.csv, files.json, files.hlog, files.html).anyMatch(Objects::nonNull)
                        || files.plot.writesFile();
        if (!writesFile || (table.isTableRequested() && !files.usesStandardOutput())) {
            tables.printTables();
        }
        replayRuns(runs, figure);
    }

    /** Passes {@code runs} to {@code report}, and closes it. */
    private static void replayRuns(List<SavedRun> runs, Report report) {
        for (SavedRun saved : runs) {
            report.begin(saved.run());
            saved.results().forEach(report::result);
        }
        report.close();
    }

    /** Returns the files' base names, or their paths if the base names are not unique. */
    private static List<String> listRunNames(List<SavedRun> runs) {
        List<String> names = runs.stream()
                .map(saved -> ResultFileOptions.getRunName(saved.file().toString()))
                .toList();
        return Set.copyOf(names).size() == names.size()
                ? names
                : runs.stream().map(saved -> saved.file().toString()).toList();
    }
}
