package perftest.report.file;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.report.CsvFormatter;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.text.Names;
import perftest.text.Text;

/** The columns of a CSV file: result columns, levels, test options and the run's name. */
public final class CsvColumns {
    /** Every result column. */
    public static final CsvColumns ALL = new CsvColumns(
            Stream.of(Column.values()).map(Column::key).toList(),
            List.of(Stream.of(Column.values()).map(CsvColumns::createResultCell).toList()));

    private static final String RUN = "run";
    private static final String LEVEL_PREFIX = "level:";
    private static final String RESULT_PREFIX = "result:";

    private final List<String> header;
    private final List<List<Cell>> cellsByRun;

    /** A run whose rows the file holds. {@code name} is null if the run is not saved. */
    public record Run(@Nullable String name, List<String> levels) {}

    private interface Cell extends Function<Result, String> {}

    private CsvColumns(List<String> header, List<List<Cell>> cellsByRun) {
        this.header = header;
        this.cellsByRun = cellsByRun;
    }

    /**
     * Parses a comma-separated list of names. A level that only some of {@code runs} have is empty in the rows of the others.
     *
     * @throws InputException if a name is unknown, ambiguous or repeated
     */
    public static CsvColumns parse(String text, List<Run> runs) {
        List<String> names = Stream.of(text.split(",", -1)).map(String::strip).toList();
        for (String name : names) {
            if (name.isEmpty()) {
                throw new InputException(Text.quote(text) + " has an empty name; expected a list such as name,p50_us");
            } else if (runs.stream().allMatch(run -> findCell(name, run).isEmpty())) {
                throw createUnknownNameError(name, runs);
            } else if (names.indexOf(name) != names.lastIndexOf(name)) {
                throw new InputException(Text.quote(name) + " is named twice");
            }
        }
        return new CsvColumns(
                names,
                runs.stream()
                        .map(run -> names.stream()
                                .map(name -> findCell(name, run).orElse(_ -> ""))
                                .toList())
                        .toList());
    }

    private static Optional<Cell> findCell(String name, Run run) {
        String lowerCaseName = name.toLowerCase(Locale.ROOT);
        if (lowerCaseName.matches(LEVEL_PREFIX + "[1-9]\\d{0,5}")) {
            int index = Integer.parseInt(name.substring(LEVEL_PREFIX.length())) - 1;
            return index < run.levels.size() ? Optional.of(createLevelCell(index)) : Optional.empty();
        } else if (lowerCaseName.startsWith(RESULT_PREFIX)) {
            return findResultCell(lowerCaseName.substring(RESULT_PREFIX.length()), run);
        }
        int[] levelIndexes = IntStream.range(0, run.levels.size())
                .filter(index -> run.levels.get(index).equalsIgnoreCase(name))
                .toArray();
        boolean isOption =
                Options.TABLE.all().stream().anyMatch(option -> option.name().equals(lowerCaseName));
        if (levelIndexes.length == 0) {
            return findResultCell(lowerCaseName, run)
                    .or(() -> isOption ? Optional.of(createOptionCell(lowerCaseName)) : Optional.empty());
        }
        List<String> meanings = new ArrayList<>();
        IntStream.of(levelIndexes).forEach(index -> meanings.add(LEVEL_PREFIX + (index + 1)));
        // A sweep and the result column of its option, such as size, are one quantity.
        if (!isOption && (ALL.header.contains(lowerCaseName) || lowerCaseName.equals(RUN))) {
            meanings.add(RESULT_PREFIX + lowerCaseName);
        }
        if (meanings.size() > 1) {
            throw new InputException(Text.quote(name) + " is ambiguous; use " + String.join(" or ", meanings));
        }
        return Optional.of(createLevelCell(levelIndexes[0]));
    }

    private static Optional<Cell> findResultCell(String key, Run run) {
        if (!key.equals(RUN)) {
            return Stream.of(Column.values())
                    .filter(column -> column.key().equals(key))
                    .findFirst()
                    .map(CsvColumns::createResultCell);
        } else if (run.name == null) {
            throw new InputException("run is the name of a saved run; add --json FILE, or use it with perftest report");
        }
        String text = CsvFormatter.escapeFormula(run.name);
        return Optional.of(_ -> text);
    }

    private static Cell createResultCell(Column column) {
        return result -> column.kind() == Column.Kind.TEXT
                ? CsvFormatter.escapeFormula(result.text(column))
                : result.text(column);
    }

    private static Cell createOptionCell(String name) {
        return result -> CsvFormatter.escapeFormula(result.options().getOrDefault(name, ""));
    }

    private static Cell createLevelCell(int index) {
        return result -> index < result.levels().size()
                ? CsvFormatter.escapeFormula(result.levels().get(index))
                : "";
    }

    private static InputException createUnknownNameError(String name, List<Run> runs) {
        List<String> levels =
                runs.stream().flatMap(run -> run.levels.stream()).distinct().toList();
        List<String> known = Stream.of(levels, ALL.header, List.of(RUN))
                .flatMap(List::stream)
                .toList();
        return Names.newUnknownNameError(
                "column",
                name,
                known,
                "docs/columns.md lists the result columns, and "
                        + (levels.isEmpty() ? "there is no level" : "the levels are " + String.join(", ", levels)));
    }

    String formatHeader() {
        return CsvFormatter.formatRow(
                header.stream().map(CsvFormatter::escapeFormula).toList());
    }

    /** @param runIndex the index in the runs given to {@link #parse}; {@link #ALL} is the same for every run */
    String formatRow(int runIndex, Result result) {
        return CsvFormatter.formatRow(cellsByRun.get(Math.clamp(runIndex, 0, cellsByRun.size() - 1)).stream()
                .map(cell -> cell.apply(result))
                .toList());
    }
}
