package perftest.option;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import perftest.spec.InputException;
import perftest.text.Names;
import perftest.text.Text;

/**
 * Parses arguments with getopt's conventions: {@code -fv}, {@code -s8}, {@code --size=8}. The table's options become settings; the
 * caller's own options and the operands are returned in order.
 */
public final class Getopt {

    private final Map<String, Boolean> takesValueBySpelling;
    private final OptionTable table;
    private final Deque<String> words;
    private final List<ParsedOption> parsedOwnOptions = new ArrayList<>();
    private final List<String> operands = new ArrayList<>();
    private Settings settings = Settings.NONE;

    /** One of the caller's options, with its value unless it is a flag. */
    public record ParsedOption(String spelling, @Nullable String value) {}

    /** @param takesValueBySpelling the caller's own options by spelling, and whether each takes a value */
    public Getopt(List<String> arguments, Map<String, Boolean> takesValueBySpelling, OptionTable table) {
        this.takesValueBySpelling = takesValueBySpelling;
        this.table = table;
        this.words = new ArrayDeque<>(arguments);
        while (!words.isEmpty()) {
            String word = words.removeFirst();
            if (word.equals("--")) {
                operands.addAll(words);
                words.clear();
            } else if (word.startsWith("--")) {
                int equals = word.indexOf('=');
                parseOption(
                        equals < 0 ? word : word.substring(0, equals), equals < 0 ? null : word.substring(equals + 1));
            } else if (word.length() > 1 && word.charAt(0) == '-') {
                parseShortOptions(word);
            } else {
                operands.add(rejectTypographicDash(word));
            }
        }
    }

    /** Word processors and web pages turn the hyphen of an option into a dash. */
    public static String rejectTypographicDash(String word) {
        if (word.length() > 1 && "‐‑‒–—―−".indexOf(word.charAt(0)) >= 0) {
            throw new InputException(Text.quote(word) + " starts with a typographic dash; type a plain - instead");
        }
        return word;
    }

    public Getopt requireNoOperands() {
        if (!operands.isEmpty()) {
            throw new InputException(Text.quote(operands.get(0)) + " is neither an option nor an option's value");
        }
        return this;
    }

    /**
     * For text other than the command line, parsed with the command's {@link #getOwnOptions own options}.
     *
     * @throws InputException if it has an operand, or one of those options that is not in {@code allowedSpellings}
     */
    public Getopt requireNoRunOptions(Set<String> allowedSpellings) {
        for (ParsedOption given : parsedOwnOptions) {
            if (!allowedSpellings.contains(given.spelling())) {
                throw createRunOptionError(given.spelling());
            }
        }
        return requireNoOperands();
    }

    /** Returns the caller's own options by spelling, and whether each takes a value. */
    public Map<String, Boolean> getOwnOptions() {
        return takesValueBySpelling;
    }

    public Settings settings() {
        return settings;
    }

    public List<ParsedOption> getParsedOwnOptions() {
        return parsedOwnOptions;
    }

    public List<String> operands() {
        return operands;
    }

    private void parseShortOptions(String word) {
        if (word.length() > 3 && (takesValueBySpelling.containsKey("-" + word) || table.find("-" + word) != null)) {
            throw new InputException("unknown option " + Text.quote(word) + "; did you mean -" + word + "?");
        }
        for (int i = 1; i < word.length(); i++) {
            String spelling = "-" + word.charAt(i);
            if (i + 1 < word.length()
                    && (takesValue(spelling) || table.isOptionalValue(spelling, word.substring(i + 1)))) {
                parseOption(spelling, word.substring(word.charAt(i + 1) == '=' ? i + 2 : i + 1));
                return;
            }
            parseOption(spelling, null);
        }
    }

    private void parseOption(String spelling, @Nullable String attachedValue) {
        String value = attachedValue;
        if (value == null
                && (takesValue(spelling) || (!words.isEmpty() && table.isOptionalValue(spelling, words.getFirst())))) {
            if (words.isEmpty()) {
                throw new InputException(spelling + " needs a value");
            }
            value = words.removeFirst();
        }
        Option<?> option = table.find(spelling);
        if (option != null) {
            addSetting(option, value == null || table.isOptionalValue(spelling, value) ? "on" : value);
        } else if (value != null && !takesValue(spelling)) {
            throw new InputException(spelling + " takes no value");
        } else {
            parsedOwnOptions.add(new ParsedOption(spelling, value));
        }
    }

    private void addSetting(Option<?> option, String text) {
        try {
            settings = settings.with(option, text);
        } catch (InputException e) {
            // The parser of nested options has only the table, so it reports a run option as unknown.
            for (String word : option.value() == Option.Value.OPTIONS ? text.split("[\\s=]", -1) : new String[0]) {
                String spelling = word.matches("-\\w.*") ? word.substring(0, 2) : word;
                if (takesValueBySpelling.containsKey(spelling)) {
                    throw createRunOptionError(spelling).at(option.shortestSpelling());
                }
            }
            throw e;
        }
    }

    private static InputException createRunOptionError(String spelling) {
        return new InputException(spelling + " is a run option, not a test option; it belongs on the command line");
    }

    private boolean takesValue(String spelling) {
        Option<?> option = table.find(spelling);
        Boolean takesValue = option != null ? Boolean.valueOf(option.takesValue()) : takesValueBySpelling.get(spelling);
        if (takesValue == null) {
            List<String> known = new ArrayList<>(new TreeSet<>(takesValueBySpelling.keySet()));
            table.all().forEach(each -> known.add(each.spelling()));
            known.removeIf(name -> name.length() == 2);
            throw Names.newUnknownNameError("option", spelling, known);
        }
        return takesValue;
    }
}
