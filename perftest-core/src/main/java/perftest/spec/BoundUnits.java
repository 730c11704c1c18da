package perftest.spec;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import perftest.text.Decimals;
import perftest.text.Text;
import perftest.text.Units;

/** Parses a bound with an optional unit, such as {@code 1ms} or {@code 9.4Gbit}, and converts it to its column's unit. */
final class BoundUnits {
    private static final Pattern BOUND_PATTERN = Pattern.compile("(.*[\\d.]) ?([^\\d\\s]+)");

    // Conversion factors to seconds, bytes and bits per second.
    private static final Map<String, Double> TIME_UNITS =
            Map.of("ns", 1e-9, "us", 1e-6, "µs", 1e-6, "μs", 1e-6, "ms", 1e-3, "s", 1.0);
    private static final Map<String, Double> SIZE_UNITS = Map.of("b", 1.0, "kib", 0x1p10, "mib", 0x1p20, "gib", 0x1p30);
    private static final Map<String, Double> BANDWIDTH_UNITS = createBandwidthUnits();

    private BoundUnits() {}

    private static Map<String, Double> createBandwidthUnits() {
        Map<String, Double> units = new HashMap<>();
        Map.of("", 1.0, "k", 1e3, "m", 1e6, "g", 1e9)
                .forEach((prefix, bits) ->
                        List.of("bit", "bit/s", "bps").forEach(unit -> units.put(prefix + unit, bits)));
        List.of("kib", "mib", "gib")
                .forEach(size -> units.put(size + "/s", SIZE_UNITS.getOrDefault(size, 0.0) * Byte.SIZE));
        return units;
    }

    static double parse(Column column, String text) {
        Matcher matcher = BOUND_PATTERN.matcher(text);
        String unit = matcher.matches() ? matcher.group(2).toLowerCase(Locale.ROOT) : "";
        // A bare k, M or G multiplies the column's unit. It is rejected for Mbit/s, where 9G would be a mistake for
        // 9Gbit.
        if (unit.isEmpty() || (unit.matches("[kmg]") && column != Column.BANDWIDTH_MBIT_S)) {
            return Units.parseDecimal(text);
        }
        String columnUnit = column.unit().isEmpty()
                ? column.key().replaceFirst(".*_", "").replaceFirst("^(size|bytes)$", "b")
                : column.unit().toLowerCase(Locale.ROOT);
        Map<String, Double> units = Stream.of(TIME_UNITS, SIZE_UNITS, BANDWIDTH_UNITS)
                .filter(kind -> kind.containsKey(columnUnit))
                .findFirst()
                .orElse(column.unit().isEmpty() ? Map.of() : Map.of(columnUnit, 1.0));
        Double factor = units.get(unit);
        if (factor == null) {
            throw new InputException(column.key() + " takes "
                    + (units.containsKey("bit")
                            ? "units such as Gbit or GiB/s"
                            : units.isEmpty() ? "no unit" : String.join(", ", new TreeSet<>(units.keySet())))
                    + ", not " + Text.quote(matcher.group(2)));
        }
        return Double.parseDouble(Decimals.formatSignificant(
                Units.parseDecimal(matcher.group(1)) * factor / units.getOrDefault(columnUnit, 1.0), 12));
    }
}
