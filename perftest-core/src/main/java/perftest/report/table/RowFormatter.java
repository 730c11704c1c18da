package perftest.report.table;

import java.util.List;
import perftest.measure.RowValues;
import perftest.text.Decimals;

/** The eight numbers of a row, as the plain table and its CSV form both print them. */
final class RowFormatter {
    private RowFormatter() {}

    static List<String> formatCells(RowValues values, BandwidthUnit unit) {
        return List.of(
                Long.toString(values.iterations()),
                formatFixed(values.percentileUs(), 3),
                formatFixed(values.lastMeanUs(), 3),
                formatFixed(values.meanUs(), 3),
                formatFixed(unit.convert(values.lastBandwidthMibS()), 2),
                formatFixed(unit.convert(values.bandwidthMibS()), 2),
                formatFixed(values.lastRate(), 0),
                formatFixed(values.rate(), 0));
    }

    /** A percentile's rank has at least one decimal, as in UCX. */
    static String formatRank(double rank) {
        String plain = Decimals.formatPlain(rank);
        return plain.contains(".") ? plain : plain + ".0";
    }

    static String groupThousands(String number) {
        StringBuilder text = new StringBuilder(number);
        for (int index = (number.contains(".") ? number.indexOf('.') : number.length()) - 3; index > 0; index -= 3) {
            text.insert(index, ',');
        }
        return text.toString();
    }

    static String formatFixed(double value, int decimals) {
        return Double.isFinite(value) ? Decimals.formatFixed(value, decimals) : "-";
    }
}
