package perftest.report.table;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import perftest.analysis.OutlierThresholds;
import perftest.analysis.PairMatrix;
import perftest.analysis.PairValue;
import perftest.analysis.PairVerdict;
import perftest.io.TextOutput;
import perftest.report.PairMatrixCollector;
import perftest.report.Report;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.text.Text;

/** Prints each test over host pairs as a matrix, a list or a distribution summary, followed by its verdict. */
public final class PairTable implements Report {
    private static final int MAX_MATRIX_HOSTS = 12;
    private static final int WORST_PAIR_COUNT = 5;
    private static final int MAX_NAME_WIDTH = 24;

    private final TextOutput out;
    private final BandwidthUnit unit;
    private final boolean extra;
    private final PairMatrixCollector matrices = new PairMatrixCollector(this::printMatrix);

    /** @param extra whether each pair's details are printed too */
    public PairTable(TextOutput out, BandwidthUnit unit, boolean extra) {
        this.out = out;
        this.unit = unit;
        this.extra = extra;
    }

    @Override
    public void begin(RunInfo run) {
        matrices.flush();
    }

    @Override
    public void result(Result result) {
        matrices.add(result);
        if (extra && result.isPair() && result.status() == Status.OK) {
            out.write(result.getTitle() + "\n  " + String.join("\n  ", ResultDetails.formatLines(result, true, unit))
                    + "\n");
        }
    }

    @Override
    public void testEnded() {
        matrices.flush();
    }

    private void printMatrix(PairMatrix matrix) {
        List<String> lines = new ArrayList<>(List.of(matrix.name));
        if (!matrix.getComparablePairs().isEmpty()) {
            OutlierThresholds thresholds = new OutlierThresholds(matrix);
            PairScale scale = PairScale.of(matrix, thresholds, unit);
            lines.set(0, matrix.name + ": " + scale.title() + "; the median is " + scale.format(thresholds.median));
            if (matrix.hosts.size() > MAX_MATRIX_HOSTS) {
                lines.addAll(formatDistribution(matrix, thresholds, scale));
            } else {
                lines.addAll(
                        matrix.pairs.size() > matrix.hosts.size()
                                ? formatGrid(matrix, scale)
                                : formatList(matrix, matrix.pairs, scale));
            }
            matrix.getTotal()
                    .ifPresent(total ->
                            lines.addAll(Text.wrap("  " + PairScale.describeTotal(total, unit), Text.WIDTH, 4)));
        }
        PairVerdict.of(matrix).forEach(line -> lines.addAll(Text.wrap(line, Text.WIDTH, 2)));
        out.write(String.join("\n", lines) + "\n\n");
    }

    private static List<String> formatGrid(PairMatrix matrix, PairScale scale) {
        Map<Integer, String> cells = new HashMap<>();
        matrix.pairs.forEach(pair -> cells.put(PairMatrix.getIndex(pair.from(), pair.to()), formatCell(pair, scale)));
        int width = 1 + Text.getMaxWidth(cells.values().stream());
        int nameWidth = Math.min(MAX_NAME_WIDTH, Text.getMaxWidth(matrix.hosts.values().stream()));
        String corner = "from \\ to";
        int labelWidth = Math.max(corner.length(), nameWidth + 3) + 2;
        StringBuilder heading = new StringBuilder(Text.padRight("  " + corner, labelWidth));
        List<String> lines = new ArrayList<>();
        matrix.hosts.forEach((from, name) -> {
            heading.append(Text.padLeft(from + " ", width));
            StringBuilder row = new StringBuilder(Text.padRight(
                    "  " + Text.padRight(from + " ", 3) + Text.truncateStart(name, Math.max(4, nameWidth)),
                    labelWidth));
            matrix.hosts
                    .keySet()
                    .forEach(to ->
                            row.append(Text.padLeft(cells.getOrDefault(PairMatrix.getIndex(from, to), "- "), width)));
            lines.add(row.toString().stripTrailing());
        });
        lines.add(0, heading.toString().stripTrailing());
        lines.addAll(formatLegend(matrix.pairs));
        return lines;
    }

    private static List<String> formatDistribution(PairMatrix matrix, OutlierThresholds thresholds, PairScale scale) {
        List<PairValue> worstFirst = matrix.getComparablePairs().stream()
                .sorted(thresholds.worstFirst())
                .toList();
        int last = worstFirst.size() - 1;
        IntFunction<String> valueAt =
                index -> scale.format(worstFirst.get(index).value());
        List<String> lines = new ArrayList<>(List.of(
                "  " + worstFirst.size() + " pairs of " + matrix.hosts.size() + " hosts: worst " + valueAt.apply(0)
                        + ", 90% within " + valueAt.apply(last / 20) + " to " + valueAt.apply(last - last / 20)
                        + ", best "
                        + valueAt.apply(last),
                "  The worst:"));
        lines.addAll(formatList(matrix, worstFirst.subList(0, Math.min(WORST_PAIR_COUNT, last + 1)), scale));
        return lines;
    }

    private static List<String> formatList(PairMatrix matrix, List<PairValue> pairs, PairScale scale) {
        int width = Text.getMaxWidth(pairs.stream().map(matrix::describe));
        List<String> lines = new ArrayList<>();
        pairs.forEach(pair -> lines.add(
                ("  " + Text.padRight(matrix.describe(pair), width) + Text.padLeft(formatCell(pair, scale), 10))
                        .stripTrailing()));
        lines.addAll(formatLegend(pairs));
        return lines;
    }

    private static String formatCell(PairValue pair, PairScale scale) {
        String value = pair.isMeasured() ? scale.format(pair.value()) : "";
        return switch (pair.mark()) {
            case OUTLIER -> value + "*";
            case CLEARED -> value + "?";
            case FAILED -> "x ";
            case SKIPPED -> "- ";
            default -> value + " ";
        };
    }

    private static List<String> formatLegend(List<PairValue> pairs) {
        String legend = pairs.stream()
                .map(PairValue::mark)
                .distinct()
                .sorted()
                .map(mark -> switch (mark) {
                    case OUTLIER -> "  * outlier";
                    case CLEARED -> "  ? outlier, but not when retested alone";
                    case FAILED -> "  x failed";
                    default -> "";
                })
                .collect(Collectors.joining());
        return legend.isEmpty() ? List.of() : List.of(legend);
    }

    @Override
    public void close() {
        matrices.flush();
        out.close();
    }
}
