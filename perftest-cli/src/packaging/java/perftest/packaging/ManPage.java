package perftest.packaging;

import java.time.LocalDate;
import java.util.List;
import perftest.cli.command.Help;
import perftest.platform.MachineInfo;

/** The manual page: the help of every command, in the markup of man(7). */
final class ManPage {
    private ManPage() {}

    static String format(LocalDate date) {
        List<Help.Page> pages = Help.listPages();
        StringBuilder markup =
                new StringBuilder(".TH PERFTEST 1 " + date + " \"perftest " + MachineInfo.getVersion() + "\"\n");
        markup.append(".SH NAME\nperftest \\- latency and bandwidth benchmark for network and memory transports\n");
        markup.append(".SH DESCRIPTION\n")
                .append(formatParagraphs(pages.getFirst().usage()))
                .append(".SH OPTIONS\n");
        String section = "";
        for (Help.Entry entry : pages.getFirst().entries()) {
            if (!entry.section().equals(section)) {
                section = entry.section();
                markup.append(".SS ").append(escapeText(section)).append('\n');
            }
            markup.append(formatEntry(entry.term(), entry.description()));
        }
        markup.append(".SH COMMANDS\n");
        for (Help.Page page : pages.subList(1, pages.size())) {
            String commandName = page.usage().split("\\s", 4)[2];
            markup.append(".SS " + commandName + "\n" + formatParagraphs(page.usage()));
            page.entries().forEach(entry -> markup.append(formatEntry(entry.term(), entry.description())));
        }
        return markup + ".SH EXIT STATUS\n" + Help.EXIT_CODES
                + "\n.SH SEE ALSO\nThe complete manual is in the \\fIdocs\\fR directory of the installation.\n";
    }

    /** An indented line is a command, followed by two or more spaces and its description. */
    private static String formatParagraphs(String text) {
        StringBuilder markup = new StringBuilder();
        for (String line : text.lines().toList()) {
            String[] parts = line.strip().split(" {2,}", 2);
            markup.append(
                    line.isEmpty()
                            ? ".PP\n"
                            : line.matches(" +perftest .*")
                                    ? formatEntry(parts[0], parts.length > 1 ? parts[1] : "")
                                    : escapeText(line.strip()) + "\n");
        }
        return markup.toString();
    }

    private static String formatEntry(String term, String description) {
        return ".TP\n\\fB" + escapeText(term) + "\\fR\n" + escapeText(description) + "\n";
    }

    /** The zero-width prefix prevents roff from parsing a line as a request. */
    private static String escapeText(String text) {
        return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
    }
}
