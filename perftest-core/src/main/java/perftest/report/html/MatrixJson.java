package perftest.report.html;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import perftest.analysis.OutlierThresholds;
import perftest.analysis.PairMatrix;
import perftest.analysis.PairValue;
import perftest.analysis.PairVerdict;
import perftest.report.table.BandwidthUnit;
import perftest.report.table.PairScale;
import perftest.spec.Column;
import perftest.text.Decimals;
import perftest.text.Names;

/** Encodes a matrix for {@code heatmap.js}. Its values are in the unit of its metric's column. */
final class MatrixJson {
    private static final int SIGNIFICANT_DIGITS = 5;

    private MatrixJson() {}

    static Map<String, Object> encodeMatrix(PairMatrix matrix) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("title", matrix.name);
        json.put("metric", matrix.getMetric().key());
        json.put("is_one_way", matrix.isOneWay());
        json.put("higher_is_better", matrix.getMetric().higherIsBetter());
        if (!matrix.getComparablePairs().isEmpty()) {
            json.put("median", new OutlierThresholds(matrix).median);
        }
        json.put(
                "hosts",
                matrix.hosts.entrySet().stream()
                        .collect(Collectors.toMap(host -> host.getKey().toString(), Map.Entry::getValue)));
        json.put("verdict", PairVerdict.of(matrix));
        Map<String, String> totals = new LinkedHashMap<>();
        for (BandwidthUnit unit : BandwidthUnit.values()) {
            matrix.getTotal()
                    .ifPresent(total ->
                            totals.put(unit.getSymbol(Column.BANDWIDTH_MIB_S), PairScale.describeTotal(total, unit)));
        }
        json.put("totals", totals);
        json.put("bounded_count", matrix.getBoundedCount());
        json.put("missed_count", matrix.getMissedCount());
        json.put("marks", Stream.of(PairValue.Mark.values()).map(Names::of).toList());
        json.put("pairs", matrix.pairs.stream().map(MatrixJson::formatPair).collect(Collectors.joining(",")));
        return json;
    }

    /** A matrix can have a million pairs, so each is four numbers and not an object. */
    private static String formatPair(PairValue pair) {
        String value = pair.isMeasured() ? Decimals.formatSignificant(pair.value(), SIGNIFICANT_DIGITS) : "0";
        return pair.from() + "," + pair.to() + "," + value + "," + pair.mark().ordinal();
    }
}
