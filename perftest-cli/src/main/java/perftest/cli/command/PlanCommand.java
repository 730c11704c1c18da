package perftest.cli.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import perftest.cli.console.ExitCode;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.io.TextOutput;
import perftest.plan.PlannedTest;
import perftest.report.CompositeReport;
import perftest.report.Report;
import perftest.report.file.IntervalFile;
import perftest.report.file.SampleFile;
import perftest.report.file.TimelineFile;
import perftest.report.html.HtmlReport;
import perftest.run.OutputFiles;
import perftest.run.PlanRunner;
import perftest.run.RunPlan;
import perftest.run.RunStatus;
import perftest.run.RunTarget;
import perftest.spec.Failure;

/** Connects {@link PlanRunner} to the command's result files, terminal and exit code. */
abstract class PlanCommand {
    final RunRequest request;
    final RunOptions options;
    final Terminal terminal;
    final SignalHandler signals;

    PlanCommand(RunRequest request) {
        this.request = request;
        options = request.options();
        terminal = request.terminal();
        signals = request.signals();
    }

    Report createHtmlReport(TextOutput output) {
        return new HtmlReport(output, List.of("run"));
    }

    /** Returns the test to run instead of {@code test}, given the earlier results. */
    PlannedTest adjustTest(PlannedTest test) {
        return test;
    }

    /** Returns what else, besides the plan, a resumed run must have in common with this one. */
    Map<String, String> getMeasurementOptions() {
        return request.getMeasurementOptions();
    }

    /** Called only if some test ran and the run was not interrupted. */
    ExitCode adjustExitCode(ExitCode exitCode) {
        return exitCode;
    }

    /** @param targetFactory is called once the result files are open, and adds the terminal's reports */
    final ExitCode runPlan(RunPlan plan, Function<CompositeReport, RunTarget> targetFactory) {
        List<Path> inputFiles = new ArrayList<>(plan.getInputFiles());
        Stream.of(options.tokenFile, options.hostfile)
                .filter(Objects::nonNull)
                .map(Path::of)
                .forEach(inputFiles::add);
        RunStatus status;
        try (CompositeReport reports = new CompositeReport(signals::requestStop)) {
            OutputFiles files = terminal.createOutputFiles(inputFiles).setMakesBackups(!options.longRun.resume);
            // The samples precede the JSON file, so that a resumed run keeps no result without its samples.
            ResultFileOptions.addReport(
                    reports,
                    output -> new SampleFile(output, terminal::logMessage),
                    options.samples,
                    options.files.open("--samples", options.samples, files, terminal));

            options.files.addReports(reports, options.files.describeRun(plan), this::createHtmlReport, files, terminal);
            ResultFileOptions.addReport(
                    reports,
                    TimelineFile::new,
                    options.timeline,
                    options.files.open("--timeline", options.timeline, files, terminal));
            ResultFileOptions.addReport(
                    reports,
                    IntervalFile::new,
                    options.intervals,
                    options.files.open("--intervals", options.intervals, files, terminal));
            reports.addLast(options.files.plot.createReport(
                    options.files, files, terminal, options.table.unit, List.of("run"), terminal::logMessage));
            status = options.longRun
                    .applyTo(new PlanRunner(plan), options.files.json)
                    .setRunOptions(getMeasurementOptions())
                    .setNoticeListener(terminal::logMessage)
                    .setCommand(Stream.concat(Stream.of("perftest"), request.arguments().stream())
                            .toList())
                    .setStopRequest(signals)
                    .setTestMapper(this::adjustTest)
                    .run(targetFactory.apply(reports), reports);
        } finally {
            terminal.setStatusLine("");
        }
        return switch (status) {
            case OK -> adjustExitCode(ExitCode.OK);
            case BOUND_MISSED -> adjustExitCode(ExitCode.BOUND_MISSED);
            case FAILED -> adjustExitCode(ExitCode.FAILED);
            case INTERRUPTED -> ExitCode.INTERRUPTED;
            case ALL_SKIPPED -> throw new Failure("no test could run");
        };
    }
}
