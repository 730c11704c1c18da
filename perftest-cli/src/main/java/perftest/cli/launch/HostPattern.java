package perftest.cli.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import perftest.analysis.PairMatrix;
import perftest.spec.InputException;
import perftest.text.Text;

/** Expands Slurm's host list syntax, such as {@code rack[1-2]n[08-11,20],gpu1}. */
final class HostPattern {
    /** Bounds the work of an expansion. It exceeds the limit on hosts, since a list may exclude some of its names. */
    static final int MAX_NAME_COUNT = 8 * PairMatrix.MAX_HOSTS;

    private static final int MAX_NAME_LENGTH = 512;

    /** Ranges in brackets, a comma, or literal text, which includes an IPv6 address in brackets. */
    private static final Pattern TOKEN = Pattern.compile("\\[([\\d,-]++)]|,|\\[?[^,\\[]*+");

    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");

    private HostPattern() {}

    /** @param maxCount the number of names past which {@code text} is refused, before they are generated */
    static List<String> expandNames(String text, int maxCount) {
        List<String> names = new ArrayList<>();
        List<String> prefixes = List.of("");
        for (Matcher token = TOKEN.matcher(text + ","); token.find(); ) {
            if (token.group().equals(",")) {
                names.addAll(prefixes);
                prefixes = List.of("");
            } else if (!token.group().isEmpty()) {
                int maxSuffixCount = (maxCount - names.size()) / prefixes.size();
                List<String> suffixes =
                        token.group(1) == null ? List.of(token.group()) : expandRanges(token.group(1), maxSuffixCount);
                prefixes = prefixes.stream()
                        .flatMap(prefix -> suffixes.stream().map(suffix -> requireLength(prefix + suffix)))
                        .toList();
            }
            requireCount(names.size(), maxCount);
        }
        return names;
    }

    /** The lower bound of a range sets the width, so {@code 08-11} keeps its leading zeros. */
    private static List<String> expandRanges(String ranges, int maxCount) {
        List<String> numbers = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            Matcher bounds = RANGE.matcher(range);
            long first = bounds.matches() ? Long.parseLong(bounds.group(1)) : Long.MAX_VALUE;
            long last = bounds.hasMatch() ? Long.parseLong(range.substring(range.indexOf('-') + 1)) : 0;
            if (first > last) {
                throw new InputException("invalid host range " + Text.quote(range) + ": expected N or LOW-HIGH");
            }
            requireCount(numbers.size() + last - first + 1, maxCount);
            for (long number = first; number <= last; number++) {
                String digits = Long.toString(number);
                numbers.add("0".repeat(Math.max(0, bounds.group(1).length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    private static void requireCount(long count, int maxCount) {
        if (count > maxCount) {
            throw new InputException(
                    "pairs need 2 to " + PairMatrix.MAX_HOSTS + " hosts, got more than " + MAX_NAME_COUNT + " names");
        }
    }

    private static String requireLength(String name) {
        if (name.length() > MAX_NAME_LENGTH) {
            throw new InputException("a host name is longer than " + MAX_NAME_LENGTH + " characters");
        }
        return name;
    }
}
