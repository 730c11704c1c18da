package perftest.option;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import perftest.text.Names;
import perftest.text.Words;

/** A set of options, by their spellings. It is filled once, before any use. */
public final class OptionTable {
    public static final OptionTable EMPTY = new OptionTable();

    private final Map<String, Option<?>> bySpelling = new HashMap<>();
    private final List<Option<?>> all = new ArrayList<>();
    private final Map<String, Predicate<String>> optionalValues = new HashMap<>();

    public <T> Option<T> add(Option<T> option) {
        all.add(option);
        bySpelling.put(option.spelling(), option);
        bySpelling.put(option.shortestSpelling(), option);
        return option;
    }

    /** Lets {@code flag} take a value that {@code isValue} accepts, attached or as the next word. The value is discarded. */
    public void addOptionalValue(Option<?> flag, Predicate<String> isValue) {
        optionalValues.put(flag.name(), isValue);
    }

    boolean isOptionalValue(String spelling, String text) {
        Option<?> option = find(spelling);
        return option != null
                && optionalValues.getOrDefault(option.name(), _ -> false).test(text);
    }

    public List<Option<?>> all() {
        return Collections.unmodifiableList(all);
    }

    /** The option spelled {@code -s} or {@code --size}, if there is one. */
    @Nullable
    Option<?> find(String spelling) {
        return bySpelling.get(spelling);
    }

    /** The option with this long name, given without dashes. */
    public Option<?> getOption(String name) {
        Option<?> option = find("--" + name);
        if (option == null) {
            throw Names.newUnknownNameError(
                    "test option",
                    name,
                    all.stream().map(Option::name).filter(n -> n.length() > 1).toList());
        }
        return option;
    }

    /** Parses long names and their values, as returned by {@link Settings#texts}. */
    public Settings settings(Map<String, String> texts) {
        Settings settings = Settings.NONE;
        for (Map.Entry<String, String> entry : texts.entrySet()) {
            settings = settings.with(getOption(entry.getKey()), entry.getValue());
        }
        return settings;
    }

    /** Parses text that contains only options of this table. */
    public Settings parse(String text) {
        return new Getopt(Words.split(text), Map.of(), this).requireNoOperands().settings();
    }
}
