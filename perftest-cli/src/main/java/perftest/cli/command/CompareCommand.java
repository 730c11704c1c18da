package perftest.cli.command;

import com.beust.jcommander.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.analysis.Comparison;
import perftest.analysis.RegressionGate;
import perftest.cli.console.ExitCode;
import perftest.cli.console.Terminal;
import perftest.io.TextOutput;
import perftest.report.GateResults;
import perftest.report.file.SavedRun;
import perftest.run.OutputFiles;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.spec.Requirement;
import perftest.text.Units;

/** {@code perftest compare}: compares a saved run with baselines, and applies a regression gate. */
public final class CompareCommand extends Subcommand {
    @Parameter(
            order = 1,
            names = "--baseline",
            placeholder = "FILE",
            splitter = Arguments.NoSplitter.class,
            description = "an old run; with several, the confidence interval includes run-to-run variation")
    List<String> baselines = new ArrayList<>();

    @Parameter(
            order = 2,
            names = "--metric",
            placeholder = "COLUMN",
            description = "the column to compare (each test's trial_metric)")
    @Nullable
    Column metric;

    @Parameter(
            order = 3,
            names = "--fail-above",
            placeholder = "PERCENT",
            splitter = Arguments.NoSplitter.class,
            description = "exit 3 if a test is significantly worse by more than this, or was not measured; repeatable")
    List<String> limits = new ArrayList<>();

    @Parameter(order = 4, names = "--fail-on-inconclusive", description = "also exit 3 for an inconclusive test")
    boolean failsOnInconclusive;

    @Parameter(
            order = 5,
            names = "--require",
            placeholder = "BOUND",
            splitter = Arguments.NoSplitter.class,
            description = "exit 3 unless the new results meet BOUND; repeatable")
    List<String> bounds = new ArrayList<>();

    @Parameter(
            order = 6,
            names = "--markdown",
            placeholder = "FILE",
            description = "write the verdicts as Markdown; - is standard output")
    @Nullable
    String markdown;

    @Parameter(order = 7, names = "--junit", placeholder = "FILE", description = "write the verdicts as JUnit XML")
    @Nullable
    String junit;

    @Override
    String getUsage() {
        return """
        Usage: perftest compare OLD.json NEW.json [--fail-above 10%] [--require 'p99_us<1ms']
               perftest compare --baseline A.json --baseline B.json ... NEW.json

        Shows each test's change, with its 95% interval where there are three trials or two baselines. Under a bound \
        each test passes, fails, or is inconclusive, which exits 0 by default. A bound can name its tests, as in 'tcp/*:10%'.
        """;
    }

    @Override
    ExitCode execute(List<String> operands, Terminal terminal) {
        if (operands.isEmpty() || operands.size() > 2 || operands.size() + baselines.size() < 2) {
            throw createUsageError(
                    baselines.isEmpty()
                            ? "expected two saved runs"
                            : "expected one new run, and a --baseline for each old run");
        }
        try {
            return compareRuns(operands, terminal);
        } catch (OutOfMemoryError e) {
            throw new Failure("cannot compare the runs", e);
        }
    }

    private ExitCode compareRuns(List<String> operands, Terminal terminal) {
        RegressionGate gate = new RegressionGate(
                parseScoped("--fail-above", limits, Units::parsePercent),
                parseScoped("--require", bounds, Requirement::parseList));
        List<SavedRun> runs = Stream.concat(baselines.stream(), operands.stream())
                .map(file -> readRun(file, terminal))
                .toList();
        List<SavedRun> baselineRuns = runs.subList(0, runs.size() - 1);
        if (baselineRuns.stream()
                        .map(saved -> List.of(saved.run(), saved.results()))
                        .distinct()
                        .count()
                < baselineRuns.size()) {
            throw new InputException("duplicate baseline run, which would understate the run-to-run variance");
        }
        Comparison comparison = new Comparison(baselineRuns, runs.get(baselineRuns.size()), metric);
        GateResults results = new GateResults(comparison, gate.evaluate(comparison), failsOnInconclusive);
        ResultFileOptions files = new ResultFileOptions();
        OutputFiles outputFiles =
                terminal.createOutputFiles(runs.stream().map(SavedRun::file).toList());
        try (TextOutput markdownOutput = files.open("--markdown", markdown, outputFiles, terminal);
                TextOutput junitOutput = files.open("--junit", junit, outputFiles, terminal)) {
            Optional.ofNullable(markdownOutput).ifPresent(out -> out.write(results.formatMarkdown()));
            Optional.ofNullable(junitOutput).ifPresent(out -> out.write(results.formatJunit()));
        }
        terminal.getStandardOutput().write(files.usesStandardOutput() ? "" : results.formatText());
        results.listReasons().forEach(terminal::logMessage);
        return results.countFailures() == 0 ? ExitCode.OK : ExitCode.BOUND_MISSED;
    }

    private static <T> List<RegressionGate.Scoped<T>> parseScoped(
            String spelling, List<String> texts, Function<String, T> parser) {
        return texts.stream()
                .map(text -> Arguments.parseValue(spelling, text, each -> RegressionGate.Scoped.parse(each, parser)))
                .toList();
    }
}
