package perftest.report;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;
import perftest.analysis.Comparison;
import perftest.analysis.MetricChange;
import perftest.analysis.RegressionGate.Outcome;
import perftest.analysis.RegressionGate.Verdict;
import perftest.text.Decimals;
import perftest.text.Names;
import perftest.text.Text;

/**
 * Renders a gate's verdicts as text, Markdown and JUnit XML.
 *
 * @param failsOnInconclusive whether an inconclusive test fails the gate
 */
public record GateResults(Comparison comparison, List<Verdict> rulings, boolean failsOnInconclusive) {

    /** Keeps the Markdown within a pull request comment's limit of 65,536 characters. */
    private static final int MAX_MARKDOWN_LINES = 150;

    public long countOutcomes(Outcome outcome) {
        return rulings.stream().filter(ruling -> ruling.outcome() == outcome).count();
    }

    /** Returns the number of tests that fail the gate. */
    public long countFailures() {
        return rulings.stream().filter(this::isFailure).count();
    }

    private boolean isFailure(Verdict ruling) {
        return ruling.outcome() == Outcome.FAIL || (failsOnInconclusive && ruling.outcome() == Outcome.INCONCLUSIVE);
    }

    private boolean isGated() {
        return rulings.stream().anyMatch(ruling -> ruling.outcome() != null);
    }

    private String formatSummary() {
        return countOutcomes(Outcome.PASS) + " passed, " + countOutcomes(Outcome.FAIL) + " failed, "
                + countOutcomes(Outcome.INCONCLUSIVE) + " inconclusive";
    }

    /** Returns one line for each reason that a test did not pass. */
    public List<String> listReasons() {
        return rulings.stream()
                .flatMap(ruling -> ruling.reasons().stream()
                        .map(reason -> ruling.name() + ": "
                                + (ruling.outcome() == Outcome.INCONCLUSIVE ? "inconclusive: " : "")
                                + reason))
                .toList();
    }

    private static List<String> formatCells(Verdict ruling) {
        MetricChange change = ruling.change();
        String verdict = ruling.outcome() == null ? "" : Names.of(ruling.outcome());
        return change == null
                ? List.of(ruling.name(), "", "-", "-", "-", "", "", verdict)
                : List.of(
                        ruling.name(),
                        change.metric().key(),
                        Decimals.formatSignificant(change.before(), 5),
                        Decimals.formatSignificant(change.after(), 5),
                        change.formatPercent(),
                        change.formatInterval(),
                        change.classify(),
                        verdict);
    }

    private List<Verdict> listShownRows() {
        return rulings.stream()
                .filter(ruling -> ruling.change() != null || ruling.outcome() != null)
                .toList();
    }

    /** Returns the table of changes, followed by the comparison's remarks and the summary. */
    public String formatText() {
        int width = Math.max(4, Text.getMaxWidth(listShownRows().stream().map(Verdict::name)));
        List<String> headings = List.of("test", "metric", "old", "new", "change", "", "", isGated() ? "verdict" : "");
        StringBuilder text = new StringBuilder(formatTextRow(width, headings));
        listShownRows().forEach(ruling -> text.append(formatTextRow(width, formatCells(ruling))));
        text.append(comparison.getRemarks().isEmpty() && !isGated() ? "" : "\n");
        comparison
                .getRemarks()
                .forEach(line -> text.append(Text.toPrintable(line)).append('\n'));
        return text + (isGated() ? formatSummary() + "\n" : "");
    }

    private static String formatTextRow(int width, List<String> cells) {
        return (Text.padRight(cells.get(0), width) + "  " + Text.padRight(cells.get(1), 15)
                                + Text.padLeft(cells.get(2), 12) + Text.padLeft(cells.get(3), 12)
                                + Text.padLeft(cells.get(4), 10) + " " + Text.padRight(cells.get(5), 18) + " "
                                + Text.padCell(cells.get(6), 14) + cells.get(7))
                        .stripTrailing()
                + "\n";
    }

    /** Returns the table as Markdown, with the worst outcomes first. */
    public String formatMarkdown() {
        List<String> rows = listShownRows().stream()
                .sorted(Comparator.comparingInt(ruling ->
                        ruling.outcome() == null ? 0 : -ruling.outcome().ordinal()))
                .map(GateResults::formatMarkdownRow)
                .toList();
        return "### perftest" + (isGated() ? ": " + formatSummary() : "")
                + "\n\n| Test | Metric | Old | New | Change | Verdict |\n| --- | --- | ---: | ---: | --- | --- |\n"
                + joinTruncated(rows) + "\n"
                + joinTruncated(Stream.concat(listReasons().stream(), comparison.getRemarks().stream())
                        .map(line -> "- " + formatCodeSpan(line) + "\n")
                        .toList());
    }

    private static String formatMarkdownRow(Verdict ruling) {
        List<String> cells = formatCells(ruling);
        String name = formatCodeSpan(cells.get(0)).replace("|", "\\|");
        String change = String.join(" ", cells.subList(4, 7)).strip().replaceAll(" +", " ");
        String verdict = ruling.outcome() == Outcome.FAIL ? "**fail**" : cells.get(7);
        return "| " + String.join(" | ", name, cells.get(1), cells.get(2), cells.get(3), change, verdict) + " |\n";
    }

    private static String joinTruncated(List<String> lines) {
        return String.join("", lines.subList(0, Math.min(MAX_MARKDOWN_LINES, lines.size())))
                + (lines.size() > MAX_MARKDOWN_LINES
                        ? "\nAnd " + (lines.size() - MAX_MARKDOWN_LINES) + " more.\n"
                        : "");
    }

    /** Returns {@code text} as a code span, in which markup, links and mentions are inert. */
    private static String formatCodeSpan(String text) {
        String fence = "`".repeat(1 + Text.getMaxWidth(Stream.of(text.split("[^`]+"))));
        String pad = fence.length() > 1 ? " " : "";
        return fence + pad + Text.toPrintable(text) + pad + fence;
    }

    /** An inconclusive test is reported as skipped, unless {@code failsOnInconclusive} is set. */
    public String formatJunit() {
        StringBuilder xml = new StringBuilder(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"perftest\" tests=\""
                        + listShownRows().size() + "\" failures=\"" + countFailures() + "\" errors=\"0\" skipped=\""
                        + (failsOnInconclusive ? 0 : countOutcomes(Outcome.INCONCLUSIVE)) + "\">\n");
        for (Verdict ruling : listShownRows()) {
            xml.append(
                    "<testcase classname=\"perftest\" name=\"" + StringEscapeUtils.escapeXml10(ruling.name()) + "\">");
            if (!ruling.reasons().isEmpty()) {
                xml.append((isFailure(ruling) ? "<failure" : "<skipped") + " message=\""
                        + StringEscapeUtils.escapeXml10(String.join("; ", ruling.reasons())) + "\"/>");
            }
            xml.append("<system-out>"
                    + StringEscapeUtils.escapeXml10(
                            formatTextRow(0, formatCells(ruling)).strip()) + "</system-out></testcase>\n");
        }
        return xml + "</testsuite>\n</testsuites>\n";
    }
}
