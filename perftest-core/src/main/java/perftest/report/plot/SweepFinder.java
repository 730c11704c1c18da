package perftest.report.plot;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what was swept, from the results alone. A row belongs to at most one {@link Sweep}. */
final class SweepFinder {
    private record Candidate(
            Dimension dimension, String name, Map<String, String> traits, List<Row> rows, int valueCount) {
        Candidate(Dimension dimension, String name, Map<String, String> traits, List<Row> rows) {
            this(dimension, name, traits, rows, countValues(rows, dimension));
        }
    }

    private record NamePart(int position, String text) {}

    /** A name part that identifies a value of a sweep's dimension. */
    private record ValuePart(NamePart part, double value, Quantity quantity) {
        ValuePart(NamePart part, Row row, Dimension dimension) {
            this(part, dimension.getValue(row), Quantity.of(row.result()));
        }
    }

    private SweepFinder() {}

    /** Returns the sweeps of {@code rows}, in order of their first rows. */
    static List<Sweep> findSweeps(List<Row> rows) {
        BitSet assignedRows = new BitSet();
        List<Candidate> selected = new ArrayList<>(selectLongest(rows, Dimension.listOptions(), assignedRows));
        selected.addAll(selectLongest(rows, Dimension.listLevels(rows), assignedRows));
        selected.addAll(selectSinglePoints(rows, selected, assignedRows));
        selected.sort(Comparator.comparingInt(each -> each.rows().getFirst().index()));
        return Groups.groupBy(selected, Candidate::dimension).stream()
                .flatMap(candidates -> createSweeps(candidates).stream())
                .toList();
    }

    /** Where several dimensions vary, the one with the most values becomes the axis, and the others give the series. */
    private static List<Candidate> selectLongest(List<Row> rows, List<Dimension> dimensions, BitSet assignedRows) {
        List<Candidate> candidates = dimensions.stream()
                .flatMap(dimension -> listCandidates(rows, dimension))
                .sorted(Comparator.comparingInt(Candidate::valueCount).reversed())
                .toList();
        List<Candidate> selected = new ArrayList<>();
        for (Candidate candidate : candidates) {
            List<Row> unassigned = candidate.rows().stream()
                    .filter(row -> !assignedRows.get(row.index()))
                    .toList();
            Candidate remainder =
                    new Candidate(candidate.dimension(), candidate.name(), candidate.traits(), unassigned);
            if (remainder.valueCount() > 1) {
                selected.add(remainder);
                unassigned.forEach(row -> assignedRows.set(row.index()));
            }
        }
        return selected;
    }

    /** Returns a candidate for each unassigned row whose name has a value of one of {@code sweeps}. */
    private static List<Candidate> selectSinglePoints(List<Row> rows, List<Candidate> sweeps, BitSet assignedRows) {
        List<Candidate> selected = new ArrayList<>();
        for (List<Candidate> ofDimension : Groups.groupBy(sweeps, Candidate::dimension)) {
            Dimension dimension = ofDimension.getFirst().dimension();
            Set<ValuePart> valueParts =
                    ofDimension.stream().flatMap(SweepFinder::streamValueParts).collect(Collectors.toSet());
            List<Candidate> points = new ArrayList<>();
            for (Row row : rows) {
                if (assignedRows.get(row.index())) {
                    continue;
                }
                List<String> otherParts = splitName(row)
                        .filter(part -> !valueParts.contains(new ValuePart(part, row, dimension)))
                        .map(NamePart::text)
                        .toList();
                if (otherParts.size() < row.listNameParts().size()) {
                    points.add(new Candidate(
                            dimension, String.join("/", otherParts), dimension.getTraits(row), List.of(row)));
                    assignedRows.set(row.index());
                }
            }
            for (List<Candidate> ofTest : Groups.groupBy(points, point -> List.of(point.name(), point.traits()))) {
                Candidate first = ofTest.getFirst();
                List<Row> members =
                        ofTest.stream().flatMap(point -> point.rows().stream()).toList();
                selected.add(new Candidate(dimension, first.name(), first.traits(), members));
            }
        }
        return selected;
    }

    private static Stream<ValuePart> streamValueParts(Candidate sweep) {
        Set<NamePart> sharedParts = findSharedParts(sweep.rows(), sweep.dimension()::getValue);
        return sweep.rows().stream()
                .flatMap(row -> splitName(row)
                        .filter(part -> !sharedParts.contains(part))
                        .map(part -> new ValuePart(part, row, sweep.dimension())));
    }

    /** Returns whether two of {@code rows} have the same run and value, and different names. */
    private static boolean hasNameConflict(List<Row> rows, Dimension dimension) {
        return Groups.groupBy(rows, row -> List.of(row.run(), dimension.getValue(row))).stream()
                .anyMatch(sameValue ->
                        Groups.groupBy(sameValue, row -> row.result().name()).size() > 1);
    }

    private static Stream<Candidate> listCandidates(List<Row> rows, Dimension dimension) {
        List<Row> numeric = rows.stream()
                .filter(row -> Double.isFinite(dimension.getValue(row)))
                .toList();
        if (countValues(numeric, dimension) < 2) {
            return Stream.empty();
        }
        return Groups.groupBy(numeric, dimension::getTraits).stream().flatMap(similar -> {
            Function<Row, String> getName = createNameMapper(similar, List.of(dimension::getValue));
            Map<String, String> traits = dimension.getTraits(similar.getFirst());
            return Groups.groupBy(similar, getName).stream()
                    .filter(members -> !hasNameConflict(members, dimension))
                    .map(members -> new Candidate(dimension, getName.apply(members.getFirst()), traits, members));
        });
    }

    /** Returns the largest number of distinct values that one run has in {@code rows}. */
    private static int countValues(List<Row> rows, Dimension dimension) {
        return Groups.groupBy(rows, Row::run).stream()
                .mapToInt(ofRun ->
                        (int) ofRun.stream().map(dimension::getValue).distinct().count())
                .max()
                .orElse(0);
    }

    /**
     * Returns a function from each of {@code rows} to its name, without the parts that only identify a swept value.
     *
     * @param valueGetters a function for each swept property
     */
    static Function<Row, String> createNameMapper(List<Row> rows, List<Function<Row, ?>> valueGetters) {
        List<Set<NamePart>> sharedParts = valueGetters.stream()
                .map(getValue -> findSharedParts(rows, getValue))
                .toList();
        return row -> splitName(row)
                .filter(part -> sharedParts.stream().allMatch(parts -> parts.contains(part)))
                .map(NamePart::text)
                .collect(Collectors.joining("/"));
    }

    /** Returns the parts of the names of {@code rows} that occur with several values. */
    private static Set<NamePart> findSharedParts(List<Row> rows, Function<Row, ?> getValue) {
        Map<NamePart, Object> firstValues = new HashMap<>();
        Set<NamePart> sharedParts = new HashSet<>();
        for (Row row : rows) {
            Object value = getValue.apply(row);
            splitName(row)
                    .filter(part -> !value.equals(firstValues.computeIfAbsent(part, _ -> value)))
                    .forEach(sharedParts::add);
        }
        return sharedParts;
    }

    private static Stream<NamePart> splitName(Row row) {
        List<String> parts = row.listNameParts();
        return IntStream.range(0, parts.size()).mapToObj(position -> new NamePart(position, parts.get(position)));
    }

    /** Labels {@code candidates}, which have one dimension. A repeated value starts another sweep. */
    private static List<Sweep> createSweeps(List<Candidate> candidates) {
        Dimension dimension = candidates.getFirst().dimension();
        Map<String, List<String>> labelTraitsByName = Groups.groupBy(candidates, Candidate::name).stream()
                .collect(Collectors.toMap(sameNamed -> sameNamed.getFirst().name(), SweepFinder::listLabelTraits));
        List<String> labels = new ArrayList<>();
        List<List<Row>> members = new ArrayList<>();
        for (Candidate candidate : candidates) {
            String label = formatLabel(candidate, Objects.requireNonNull(labelTraitsByName.get(candidate.name())));
            for (List<Row> rows :
                    Groups.splitRepetitions(candidate.rows(), row -> List.of(row.run(), dimension.getValue(row)))) {
                labels.add(label);
                members.add(rows);
            }
        }
        List<String> tests = Groups.numberDuplicates(labels);
        return IntStream.range(0, tests.size())
                .mapToObj(index -> new Sweep(dimension, tests.get(index), members.get(index)))
                .toList();
    }

    /** Returns the traits that differ among {@code sameNamed}, after the test and transport if they have no name. */
    private static List<String> listLabelTraits(List<Candidate> sameNamed) {
        Candidate first = sameNamed.getFirst();
        Stream<String> differing = sameNamed.stream()
                .flatMap(each -> each.traits().keySet().stream())
                .distinct()
                .filter(trait -> sameNamed.stream()
                        .anyMatch(each -> !Objects.equals(
                                each.traits().get(trait), first.traits().get(trait))));
        return Stream.concat(first.name().isEmpty() ? Stream.of("test", "transport") : Stream.empty(), differing)
                .distinct()
                .toList();
    }

    private static String formatLabel(Candidate candidate, List<String> traits) {
        Stream<String> values = traits.stream().map(trait -> {
            String value = candidate.traits().getOrDefault(trait, "");
            return value.isEmpty() || Row.SELF_DESCRIBING_TRAITS.contains(trait) ? value : trait + "=" + value;
        });
        return Stream.concat(Stream.of(candidate.name()), values)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }
}
