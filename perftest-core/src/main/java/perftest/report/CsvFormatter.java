package perftest.report;

import java.util.List;
import org.apache.commons.csv.CSVFormat;
import perftest.text.Text;

/** Formats RFC 4180 rows. */
public final class CsvFormatter {
    private CsvFormatter() {}

    public static String formatRow(List<String> cells) {
        return CSVFormat.RFC4180.format(cells.toArray()) + "\n";
    }

    /** Prefixes an apostrophe to text that a spreadsheet would evaluate as a formula. */
    public static String escapeFormula(String text) {
        String value = Text.toPrintable(text);
        String start = value.stripLeading();
        return !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0 ? "'" + value : value;
    }
}
