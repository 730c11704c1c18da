package perftest.cli;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import perftest.report.file.JsonFile;
import perftest.result.Result;

/** The base of the tests that drive the HTML report in Chromium. */
@Tag("browser")
abstract class HtmlTestBase extends CommandTestBase {
    static final String SHORT_TEST = "-w 0 -n 50 -E sleep ";
    static final String SIZES = "Latency against message size";

    /** Runs {@code arguments} to exit code 0, and saves the run as {@code NAME.json}. */
    void saveRun(String name, String arguments) {
        startInProcessPair(arguments + " --json ./" + name + ".json").assertExitCode(0);
    }

    /** Replaces the results of a saved run, to get values that a real run cannot be relied on to give. */
    void replaceResults(String name, List<Result> results) {
        String fileName = name + ".json";
        writeFile(
                fileName,
                Stream.concat(
                                readFile(directory.resolve(fileName)).lines().limit(1),
                                results.stream().map(JsonFile::formatLine))
                        .collect(Collectors.joining("\n", "", "\n")));
    }

    void updateResults(String name, UnaryOperator<Result> update) {
        replaceResults(name, readResults(name + ".json").stream().map(update).toList());
    }

    static Result withIntervals(Result result, List<Result.Period> intervals) {
        return new Result(
                result.levels(),
                result.columns(),
                result.options(),
                result.facts(),
                result.trials(),
                intervals,
                result.events(),
                result.histogram());
    }

    Browser openReport(String... runNames) {
        String files = Stream.of(runNames).map(name -> " ./" + name + ".json").collect(Collectors.joining());
        startInProcess("report" + files + " --html ./page.html").assertExitCode(0);
        return new Browser(this, "page.html");
    }
}
