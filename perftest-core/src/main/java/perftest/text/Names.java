package perftest.text;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;
import perftest.spec.InputException;

/** Parses enum constants by name, and suggests a similar name for an unknown one. */
public final class Names {
    private static final int MAX_LISTED_NAMES = 8;
    private static final int MIN_LONG_NAME_LENGTH = 6;

    private Names() {}

    /** Returns the spelling of {@code constant} in options and results. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public static <E extends Enum<E>> E parse(String kind, String text, E[] constants) {
        for (E constant : constants) {
            if (constant.name().equalsIgnoreCase(text)) {
                return constant;
            }
        }
        throw newUnknownNameError(
                kind, text, Arrays.stream(constants).map(Names::of).toList());
    }

    public static InputException newUnknownNameError(String kind, String text, List<String> known) {
        return newUnknownNameError(kind, text, known, "see perftest --help all");
    }

    /** @param reference the advice if no name is similar, and {@code known} is too long to list */
    public static InputException newUnknownNameError(String kind, String text, List<String> known, String reference) {
        String input = text.toLowerCase(Locale.ROOT);
        String nearest = null;
        int letterCount = input.replaceFirst("^-+", "").length();
        int bestDistance = (letterCount < MIN_LONG_NAME_LENGTH ? 1 : 2) + 1;
        for (String name : known) {
            // A prefix or an anagram of the name counts as an edit distance of 1.
            int distance = (letterCount > 2 && name.startsWith(input))
                            || Arrays.equals(
                                    input.chars().sorted().toArray(),
                                    name.chars().sorted().toArray())
                    ? 1
                    : new LevenshteinDistance(bestDistance).apply(input, name);
            if (distance >= 0 && distance < bestDistance) {
                bestDistance = distance;
                nearest = name;
            }
        }
        String advice = nearest != null
                ? "did you mean " + nearest + "?"
                : known.size() <= MAX_LISTED_NAMES ? "choose from " + String.join(", ", known) : reference;
        return new InputException("unknown " + kind + " " + Text.quote(text) + "; " + advice);
    }
}
