package perftest.report.html;

import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;
import perftest.io.TextOutput;
import perftest.report.LinkCheck;
import perftest.report.Report;
import perftest.result.RunInfo;
import perftest.text.Words;

/** A {@link LinkCheck} as one printable page, with no script, written when the run ends. */
public record CheckPage(LinkCheck check, TextOutput out) implements Report {

    @Override
    public void close() {
        try (out) {
            check.getRun().ifPresent(run -> out.write(formatPage(run)));
        }
    }

    private String formatPage(RunInfo run) {
        return "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
                + formatElement("title", "perftest check: " + check.describeHosts())
                + "<style>\n" + HtmlReport.readResource("check.css") + "</style>\n"
                + formatElement("h1", check.describeHosts())
                + check.formatVerdict()
                        .map(text ->
                                formatElement("p class=\"verdict " + (check.passes() ? "pass" : "fail") + "\"", text))
                        .orElse("")
                + formatTable(List.of(), check.listPathRows())
                + formatTable(
                        LinkCheck.DIRECTIONS.stream()
                                .map(LinkCheck::describeDirection)
                                .toList(),
                        check.listDirectionRows())
                + formatSection("Bottlenecks", check.describeBottlenecks())
                + formatSection("Notes", check.listRemarks())
                + formatElement(
                        "footer",
                        Words.join(run.command()) + ", at " + run.started().truncatedTo(ChronoUnit.SECONDS)
                                + ". Rates count the payload received.")
                + "</html>\n";
    }

    private static String formatTable(List<String> headings, List<LinkCheck.Row> rows) {
        String header =
                headings.isEmpty() ? "" : "<tr><td></td>" + formatElements("th scope=\"col\"", headings) + "</tr>\n";
        return rows.stream()
                .map(row -> "<tr>" + formatElement("th scope=\"row\"", row.label()) + formatElements("td", row.cells())
                        + "</tr>\n")
                .collect(Collectors.joining("", "<table>\n" + header, "</table>\n"));
    }

    private static String formatSection(String title, List<String> sentences) {
        return sentences.isEmpty() ? "" : formatElement("h2", title) + formatElements("p", sentences);
    }

    private static String formatElements(String tag, List<String> texts) {
        return texts.stream().map(text -> formatElement(tag, text)).collect(Collectors.joining());
    }

    /** @param tag the element's name, optionally followed by attributes */
    private static String formatElement(String tag, String text) {
        return "<" + tag + ">" + StringEscapeUtils.escapeHtml4(text) + "</" + tag.split(" ", 2)[0] + ">\n";
    }
}
