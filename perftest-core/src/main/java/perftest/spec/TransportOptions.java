package perftest.spec;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import perftest.option.Settings;
import perftest.text.Text;

/** The values of {@code --transport-option}: {@code KEY=VALUE}, or several of those joined by semicolons. */
public final class TransportOptions {
    private static final String KEY_PATTERN = "[\\w.-]+=";

    private TransportOptions() {}

    static List<String> parse(String text) {
        if (!Pattern.compile(KEY_PATTERN).matcher(text).lookingAt()) {
            throw new InputException(Text.quote(text) + " is not KEY=VALUE");
        }
        return List.of(text.split(";(?=" + KEY_PATTERN + ")"));
    }

    /** Returns the last value of each key. */
    public static Map<String, String> toMap(Settings settings) {
        Map<String, String> options = new TreeMap<>();
        for (String pair : settings.all(Options.TRANSPORT_OPTION)) {
            int equalsIndex = pair.indexOf('=');
            options.put(pair.substring(0, equalsIndex), pair.substring(equalsIndex + 1));
        }
        return options;
    }

    /** Returns a single option value that is equivalent to all of those in {@code settings}. */
    public static String join(Settings settings) {
        return toMap(settings).entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(";"));
    }
}
