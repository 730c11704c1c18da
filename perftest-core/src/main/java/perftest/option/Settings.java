package perftest.option;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import perftest.spec.InputException;

/**
 * The options that were given, latest first. Immutable: each addition shares everything before it, so a plan
 * of many tests costs little more than its lines.
 */
public final class Settings {
    public static final Settings NONE = new Settings(null);

    private final @Nullable Entry latest;

    private record Entry(
            String name,
            String text,
            Object value,
            @Nullable Entry earlier) {}

    private Settings(@Nullable Entry latest) {
        this.latest = latest;
    }

    public Settings with(Option<?> option, String text) {
        if (option.group().effect() == Option.Effect.NONE) {
            return this;
        }
        try {
            Object value = option.parser().apply(text);
            return option.aliasOf() == null
                    ? new Settings(new Entry(option.name(), text, value, latest))
                    : with(option.aliasOf(), String.valueOf(value));
        } catch (InputException e) {
            throw e.at(option.shortestSpelling());
        }
    }

    /** Returns these settings with {@code overrides} applied. */
    public Settings withOverrides(Settings overrides) {
        Entry head = latest;
        for (Entry entry : overrides.listOldestFirst()) {
            head = new Entry(entry.name, entry.text, entry.value, head);
        }
        return new Settings(head);
    }

    /** Returns a copy without {@code option}. */
    public Settings without(Option<?> option) {
        Entry head = null;
        for (Entry entry : listOldestFirst()) {
            head = entry.name.equals(option.name()) ? head : new Entry(entry.name, entry.text, entry.value, head);
        }
        return new Settings(head);
    }

    public boolean has(Option<?> option) {
        return find(option) != null;
    }

    /** Whether {@code option} was given, and {@code other} was not given after it. */
    public boolean overrides(Option<?> option, Option<?> other) {
        Entry entry = latest;
        while (entry != null && !entry.name.equals(option.name()) && !entry.name.equals(other.name())) {
            entry = entry.earlier;
        }
        return entry != null && entry.name.equals(option.name());
    }

    public <T> T get(Option<T> option, T fallback) {
        T value = get(option);
        return value == null ? fallback : value;
    }

    public <T> @Nullable T get(Option<T> option) {
        Entry entry = find(option);
        return entry == null ? null : valueOf(entry);
    }

    /** The value as it was typed; empty when the option was not given. */
    public String text(Option<?> option) {
        Entry entry = find(option);
        return entry == null ? "" : entry.text;
    }

    /** Returns every value of a repeatable option, oldest first. */
    public <T> List<T> all(Option<List<T>> option) {
        List<T> values = new ArrayList<>();
        for (Entry entry : listOldestFirst()) {
            if (entry.name.equals(option.name())) {
                values.addAll(Settings.<List<T>>valueOf(entry));
            }
        }
        return values;
    }

    /** The last value of each option given, by long name. */
    public Map<String, String> texts() {
        Map<String, String> texts = new LinkedHashMap<>();
        for (Entry entry : listOldestFirst()) {
            texts.put(entry.name, entry.text);
        }
        return texts;
    }

    private @Nullable Entry find(Option<?> option) {
        Entry entry = latest;
        while (entry != null && !entry.name.equals(option.name())) {
            entry = entry.earlier;
        }
        return entry;
    }

    private Deque<Entry> listOldestFirst() {
        Deque<Entry> entries = new ArrayDeque<>();
        for (Entry entry = latest; entry != null; entry = entry.earlier) {
            entries.addFirst(entry);
        }
        return entries;
    }

    // The value came from the parser of the option that the entry is named after.
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <T> T valueOf(Entry entry) {
        return (T) entry.value;
    }
}
