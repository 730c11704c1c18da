package perftest.cli.command;

import perftest.cli.console.ExitCode;
import perftest.io.TextOutput;
import perftest.option.Option;
import perftest.plan.Applicability;
import perftest.plan.PlannedTest;
import perftest.run.RunPlan;
import perftest.spec.Failure;
import perftest.spec.Options;
import perftest.spec.SkipException;
import perftest.text.Text;
import perftest.text.Units;

/** {@code --dry-run}: lists the tests as the lines of an equivalent batch file. */
final class DryRun {
    private DryRun() {}

    static ExitCode printTests(RunPlan plan, TextOutput out) {
        StringBuilder lines = new StringBuilder();
        for (PlannedTest test : plan.getTests()) {
            if (!plan.isSelected(test)) {
                continue;
            }
            lines.append(Text.padCell(quoteWord(test.name()), plan.getMaxNameWidth() + 1));
            test.plan()
                    .getRequestedOptions()
                    .forEach((name, text) -> lines.append(formatOption(Options.TABLE.getOption(name), text)));
            try {
                Applicability.check(test.plan());
            } catch (Failure rejection) {
                lines.append(rejection instanceof SkipException ? "  # skipped: " : "  # refused: ")
                        .append(rejection.getMessage());
            }
            if (lines.append('\n').length() > 16 * Units.KIB) {
                out.write(lines.toString());
                lines.setLength(0);
            }
        }
        out.write(lines.toString());
        return ExitCode.OK;
    }

    private static String formatOption(Option<?> option, String text) {
        if (option.takesValue()) {
            return " " + option.shortestSpelling() + " " + quoteWord(text);
        }
        return text.equalsIgnoreCase("on") ? " " + option.shortestSpelling() : "";
    }

    private static String quoteWord(String raw) {
        String text = Text.toPrintable(raw);
        boolean isBare =
                !text.isEmpty() && text.chars().noneMatch(c -> Character.isSpaceChar(c) || "\t#'\"<>".indexOf(c) >= 0);
        String quote = isBare ? "" : text.contains("'") ? "\"" : "'";
        return quote + text + quote;
    }
}
