package perftest.report.table;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import perftest.io.TextOutput;
import perftest.report.LinkCheck;
import perftest.report.Report;
import perftest.text.Text;

/** A {@link LinkCheck} on one screen of 80 columns and 24 lines, written when the run ends. */
public record CheckScreen(LinkCheck check, TextOutput out) implements Report {
    /** The terminal's 24 lines, minus one for the shell prompt. */
    private static final int MAX_LINES = 23;

    private static final int LABEL_WIDTH = 21;
    private static final int CELL_WIDTH = 29;

    @Override
    public void close() {
        try (out) {
            check.getRun().ifPresent(run -> out.write(String.join("\n", formatLines()) + "\n"));
        }
    }

    private List<String> formatLines() {
        List<String> lines = new ArrayList<>(wrapAll(Stream.of(check.describeHosts())));
        check.listPathRows().forEach(row -> lines.add(formatRow(row)));
        lines.add("");
        lines.add(formatRow(new LinkCheck.Row(
                "",
                LinkCheck.DIRECTIONS.stream().map(LinkCheck::describeDirection).toList())));
        check.listDirectionRows().forEach(row -> lines.add(formatRow(row)));
        lines.add("");
        List<String> footer =
                wrapAll(Stream.concat(check.describeBottlenecks().stream(), check.formatVerdict().stream()));
        List<String> remarks = wrapAll(check.listRemarks().stream());
        int availableLines = Math.max(1, MAX_LINES - lines.size() - footer.size());
        lines.addAll(remarks.size() <= availableLines ? remarks : remarks.subList(0, availableLines - 1));
        if (remarks.size() > availableLines) {
            lines.add("  ... -X shows all " + check.listRemarks().size() + " notes");
        }
        lines.addAll(footer);
        return lines;
    }

    private static List<String> wrapAll(Stream<String> sentences) {
        return sentences
                .flatMap(sentence -> Text.wrap(sentence, Text.WIDTH, 2).stream())
                .toList();
    }

    private static String formatRow(LinkCheck.Row row) {
        String cells =
                row.cells().stream().map(cell -> Text.padCell(cell, CELL_WIDTH)).collect(Collectors.joining());
        return (Text.padCell(row.label(), LABEL_WIDTH) + cells).stripTrailing();
    }
}
