package perftest.cli.command;

import com.beust.jcommander.Parameter;
import java.nio.file.Path;
import java.util.List;
import perftest.cli.console.ExitCode;
import perftest.cli.console.Terminal;
import perftest.option.OptionTable;
import perftest.report.file.SavedRun;
import perftest.spec.InputException;

/** A command that runs no test. */
abstract class Subcommand {
    @Parameter(
            order = 99,
            category = "Other",
            names = {"-h", "--help"},
            description = "show this help")
    boolean showsHelp;

    /** The first line is the synopsis. */
    abstract String getUsage();

    abstract ExitCode execute(List<String> operands, Terminal terminal);

    public final ExitCode run(List<String> arguments, Terminal terminal) {
        List<String> operands =
                new Arguments(this, arguments, OptionTable.EMPTY).getParsed().operands();
        if (showsHelp) {
            terminal.getStandardOutput().write(createHelpPage().format());
            return ExitCode.OK;
        }
        return execute(operands, terminal);
    }

    final Help.Page createHelpPage() {
        return new Help.Page(getUsage(), new Arguments(this, List.of(), OptionTable.EMPTY).listEntries());
    }

    final InputException createUsageError(String problem) {
        return new InputException(
                problem + "; " + getUsage().lines().findFirst().orElse("").replace("Usage", "usage"));
    }

    static SavedRun readRun(String file, Terminal terminal) {
        SavedRun saved = SavedRun.read(Arguments.parseValue("RUN.json", file, Path::of));
        if (saved.truncated()) {
            terminal.logMessage(file + " is truncated; ignoring its incomplete last line");
        }
        return saved;
    }
}
