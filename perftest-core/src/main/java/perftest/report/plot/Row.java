package perftest.report.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.spec.Requirement;

/**
 * A result and its position in the report.
 *
 * @param levelNames the names of the levels of the result's run
 */
record Row(int index, Series.Run run, List<String> levelNames, Result result) {
    /** The options that set only a test's length or its bounds, or that are resolved differently from row to row. */
    private static final Pattern INCIDENTAL_OPTIONS = Pattern.compile(
            "iterations|duration|warmup(-time)?|trials|retries|steady-.*|percentile|require|counters|wait");

    private static final Pattern LOAD_SUFFIX = Pattern.compile(".*/load(/forward|/reverse)?");

    private static final Pattern NUMBER = Pattern.compile("[\\d.]+[a-zA-Z]{0,3}");

    /** The traits whose value explains itself in a label. */
    static final Set<String> SELF_DESCRIBING_TRAITS = Set.of("test", "transport", "io", "direction", "flow");

    /** The share of a target rate that a test may fall short by. */
    private static final double RATE_TOLERANCE = 0.01;

    static boolean isIncidental(String option) {
        return INCIDENTAL_OPTIONS.matcher(option).matches();
    }

    static boolean isNumber(String namePart) {
        return NUMBER.matcher(namePart).matches();
    }

    /** Returns whether this is the result of a {@code --load}, and not of the test that it ran beside. */
    boolean isLoad() {
        return LOAD_SUFFIX.matcher(result.name()).matches() && !result.name().equals(String.join("/", result.levels()));
    }

    /** Returns the parts of the name between slashes. A bare number is preceded by its level's name. */
    List<String> listNameParts() {
        List<String> parts = new ArrayList<>(List.of(result.name().split("/", -1)));
        if (levelNames.size() == result.levels().size()) {
            for (int index = 0; index < Math.min(parts.size(), levelNames.size()); index++) {
                String part = parts.get(index);
                if (isNumber(part)
                        && part.equals(result.levels().get(index))
                        && result.options().containsKey(levelNames.get(index))) {
                    parts.set(index, levelNames.get(index) + "=" + part);
                }
            }
        }
        return parts;
    }

    /** Returns the traits that every test has, by name. */
    SortedMap<String, String> getBasicTraits() {
        return new TreeMap<>(Map.of(
                "test",
                result.text(Column.TEST),
                "transport",
                result.text(Column.TRANSPORT),
                "direction",
                result.has(Column.DIRECTION) ? result.text(Column.DIRECTION) : "forward",
                "flow",
                isLoad() ? "load" : ""));
    }

    /** Returns what identifies the test, by name, without {@code excludedOptions}. */
    SortedMap<String, String> getTraits(Set<String> excludedOptions) {
        SortedMap<String, String> traits = getBasicTraits();
        result.options().forEach((name, value) -> {
            if (!excludedOptions.contains(name) && !isIncidental(name)) {
                traits.putIfAbsent(name, value);
            }
        });
        return traits;
    }

    /** Returns the achieved share of the target rate: 1 if the test reached it, or has none. */
    double getAchievedShare() {
        double sentRate = result.has(Column.SENT) ? result.number(Column.SENT) / result.number(Column.ELAPSED_S) : 0;
        double share = Math.max(result.number(Column.RATE_MSG_S), sentRate) / result.number(Column.TARGET_RATE_MSG_S);
        return share < 1 - RATE_TOLERANCE ? share : 1;
    }

    /** Returns the bounds of {@code --require}. Those on a column that this release does not know give none. */
    List<Requirement> listRequirements() {
        String text = result.options().get(Options.REQUIRE.name());
        try {
            return text == null || isLoad() ? List.of() : Requirement.parseList(text);
        } catch (InputException e) {
            return List.of();
        }
    }
}
