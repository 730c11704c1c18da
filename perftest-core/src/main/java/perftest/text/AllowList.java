package perftest.text;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One of UCX's lists of names: {@code all}, {@code a,b}, {@code ^a,b} for all but those, and ranges as in {@code eth[0-3]}. */
public record AllowList(boolean negated, List<String> names) {
    private static final Pattern RANGE = Pattern.compile("(.*)\\[(\\d{1,9})-(\\d{1,9})\\](.*)");

    public static AllowList parse(String text) {
        String list = text.strip();
        if (list.isEmpty() || list.equalsIgnoreCase("all")) {
            return new AllowList(true, List.of());
        }
        boolean negated = list.startsWith("^");
        return new AllowList(
                negated, List.of(list.substring(negated ? 1 : 0).strip().split(" *, *")));
    }

    public boolean allowsAll() {
        return negated && names.isEmpty();
    }

    /** Returns whether the list allows the item that has these {@code aliases}. */
    public boolean allows(String... aliases) {
        return negated != names.stream().anyMatch(name -> Stream.of(aliases).anyMatch(alias -> matches(name, alias)));
    }

    private static boolean matches(String name, String alias) {
        Matcher range = RANGE.matcher(name);
        if (!range.matches()) {
            return name.equals(alias);
        }
        Matcher number = Pattern.compile(Pattern.quote(range.group(1)) + "(\\d{1,9})" + Pattern.quote(range.group(4)))
                .matcher(alias);
        int value = number.matches() ? Integer.parseInt(number.group(1)) : -1;
        return value >= Integer.parseInt(range.group(2)) && value <= Integer.parseInt(range.group(3));
    }
}
