package perftest.report.plot;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Grouping that keeps the order of a run's results. */
final class Groups {
    private Groups() {}

    /** Returns the groups of {@code items} with equal keys, in order of their first members. */
    static <T> List<List<T>> groupBy(Collection<T> items, Function<? super T, ?> getKey) {
        Map<Object, List<T>> groups =
                items.stream().collect(Collectors.groupingBy(getKey, LinkedHashMap::new, Collectors.toList()));
        return List.copyOf(groups.values());
    }

    /** Splits {@code items} into consecutive parts of {@code size}; the last may be smaller. */
    static <T> List<List<T>> partition(List<T> items, int size) {
        return items.stream().gather(Gatherers.windowFixed(size)).toList();
    }

    /** Returns {@code labels}, with " #2", " #3" and so on appended to the repetitions of each. */
    static List<String> numberDuplicates(List<String> labels) {
        Map<String, Integer> counts = new HashMap<>();
        Set<String> used = new HashSet<>();
        return labels.stream()
                .map(label -> {
                    String unique;
                    do {
                        int count = counts.merge(label, 1, Integer::sum);
                        unique = count == 1 ? label : (label + " #" + count).strip();
                    } while (!used.add(unique));
                    return unique;
                })
                .toList();
    }

    /** Splits {@code items} so that no part has two equal keys: part n has the nth item with each key. */
    static <T> List<List<T>> splitRepetitions(List<T> items, Function<? super T, ?> getKey) {
        Map<Object, Integer> counts = new HashMap<>();
        return groupBy(items, item -> counts.merge(getKey.apply(item), 1, Integer::sum));
    }
}
