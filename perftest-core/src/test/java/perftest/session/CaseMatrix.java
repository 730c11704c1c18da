package perftest.session;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A cross product of option fragments. Each row has one fragment per dimension, and is one test case. */
record CaseMatrix(List<List<String>> rows) {
    /** Two values that a row combines. A value is paired with itself too, which covers a single dimension. */
    private record ValuePair(int firstDimension, String first, int secondDimension, String second) {}

    static CaseMatrix of(List<String> values) {
        return new CaseMatrix(values.stream().map(List::of).toList());
    }

    CaseMatrix cross(List<String> values) {
        return new CaseMatrix(rows.stream()
                .flatMap(row -> values.stream()
                        .map(value ->
                                Stream.concat(row.stream(), Stream.of(value)).toList()))
                .toList());
    }

    CaseMatrix filter(Predicate<String> acceptsOptions) {
        return new CaseMatrix(rows.stream()
                .filter(row -> acceptsOptions.test(String.join(" ", row)))
                .toList());
    }

    /** Returns a greedy, deterministic subset in which every pair of values of any row still occurs. */
    CaseMatrix selectPairwise() {
        List<Set<ValuePair>> uncovered = rows.stream().map(CaseMatrix::getPairs).toList();
        List<List<String>> selected = new ArrayList<>();
        while (uncovered.stream().anyMatch(pairs -> !pairs.isEmpty())) {
            Set<ValuePair> best = Set.copyOf(
                    uncovered.stream().max(Comparator.comparingInt(Set::size)).orElseThrow());
            selected.add(rows.get(uncovered.indexOf(best)));
            uncovered.forEach(pairs -> pairs.removeIf(best::contains));
        }
        return new CaseMatrix(selected);
    }

    /** Returns the rows that {@link #selectPairwise} omits. */
    CaseMatrix selectRemainder() {
        List<List<String>> remainder = new ArrayList<>(rows);
        remainder.removeAll(selectPairwise().rows);
        return new CaseMatrix(remainder);
    }

    Stream<String> toOptions() {
        return rows.stream().map(row -> String.join(" ", row));
    }

    private static Set<ValuePair> getPairs(List<String> row) {
        Set<ValuePair> pairs = new HashSet<>();
        for (int first = 0; first < row.size(); first++) {
            for (int second = first; second < row.size(); second++) {
                pairs.add(new ValuePair(first, row.get(first), second, row.get(second)));
            }
        }
        return pairs;
    }
}
