package perftest.report.plot;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import perftest.text.Names;

/** Encodes charts as the JSON objects that the HTML page draws. A member without a value is omitted. */
public final class ChartJson {
    private ChartJson() {}

    public static List<Map<String, Object>> encodeCharts(List<Chart> charts) {
        return charts.stream().map(ChartJson::encodeChart).toList();
    }

    private static Map<String, Object> encodeChart(Chart chart) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("id", chart.id());
        json.put("title", chart.title());
        json.put("hint", chart.hint());
        json.put("kind", Names.of(chart.kind()));
        json.put("x", encodeAxis(chart.x()));
        json.put("y", encodeAxis(chart.y()));
        json.put("series", chart.series().stream().map(ChartJson::encodeSeries).toList());
        json.put(
                "bounds",
                chart.bounds().stream()
                        .map(bound -> Map.of("label", bound.label(), "y", bound.y()))
                        .toList());
        if (!chart.seriesAxis().isEmpty()) {
            json.put("series_axis", chart.seriesAxis());
        }
        return json;
    }

    private static Map<String, Object> encodeAxis(Axis axis) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("name", axis.name());
        json.put("unit", Names.of(axis.unit()));
        json.put("scale", Names.of(axis.scale()));
        if (!axis.categories().isEmpty()) {
            json.put("categories", axis.categories());
        }
        return json;
    }

    private static Map<String, Object> encodeSeries(Series series) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("label", series.getLabel());
        json.put("test", series.test());
        json.put("run", series.run().index());
        json.put("statistic", series.statistic());
        json.put("points", series.points().stream().map(ChartJson::encodePoint).toList());
        return json;
    }

    private static Map<String, Object> encodePoint(Point point) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("x", point.x());
        json.put("y", point.y());
        if (point.row() != Point.NO_ROW) {
            json.put("row", point.row());
        }
        if (Double.isFinite(point.error())) {
            json.put("error", point.error());
        }
        if (point.mark() == Point.Mark.AFTER_GAP) {
            json.put("gap", true);
        } else if (point.mark() != Point.Mark.NONE) {
            json.put("mark", Names.of(point.mark()));
        }
        if (!point.note().isEmpty()) {
            json.put("note", point.note());
        }
        return json;
    }
}
