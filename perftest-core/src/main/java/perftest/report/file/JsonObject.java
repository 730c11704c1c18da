package perftest.report.file;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import perftest.spec.InputException;
import perftest.text.Text;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.jr.ob.JSON;

/** A parsed JSON object. Its getters throw {@link InputException} for a missing or mistyped member. */
public record JsonObject(Map<?, ?> members) {
    private static final JSON CODEC = JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES);

    static String write(Object value) {
        // JSON escapes only the C0 controls, and a terminal would interpret the others.
        return Text.CONTROLS
                .matcher(CODEC.asString(value))
                .replaceAll(match -> match.group()
                        .chars()
                        .mapToObj(unit -> "\\\\u" + HexFormat.of().toHexDigits((char) unit))
                        .collect(Collectors.joining()));
    }

    /** Serializes {@code value} for display: the control characters that {@link #write} escapes become spaces. */
    public static String writePrintable(Object value) {
        return Text.toPrintable(CODEC.asString(value));
    }

    /** @throws InputException with the parser's message, unless the text is one JSON object */
    static JsonObject read(String text) {
        try (JsonParser parser = CODEC.createParser(text)) {
            if (CODEC.anyFrom(parser) instanceof Map<?, ?> members && parser.nextToken() == null) {
                return new JsonObject(members);
            }
            throw new InputException("the line is not one JSON object");
        } catch (JacksonException e) {
            throw new InputException("the line is not JSON: "
                    + Text.toPrintable(e.getOriginalMessage().replaceFirst("(?s)(:| \\((?!code)).*", ""))
                    + (e.getLocation() == null
                            ? ""
                            : ", at column " + e.getLocation().getColumnNr()));
        }
    }

    boolean has(String key) {
        return members.get(key) != null;
    }

    /** Interns the string, since the results of a file repeat most of their strings. */
    String getString(String key) {
        return requireType(String.class, key, members.get(key)).intern();
    }

    double getDouble(String key) {
        double value = requireType(Number.class, key, members.get(key)).doubleValue();
        if (!Double.isFinite(value)) {
            throw newTypeError(key);
        }
        return value;
    }

    long getLong(String key) {
        return requireType(Number.class, key, members.get(key)).longValue();
    }

    List<String> getStrings(String key) {
        return getList(key).stream()
                .map(item -> requireType(String.class, key, item))
                .toList();
    }

    <T> List<T> getObjects(String key, Function<JsonObject, T> reader) {
        return getList(key).stream()
                .map(item -> reader.apply(new JsonObject(requireType(Map.class, key, item))))
                .toList();
    }

    Map<String, String> getStringMap(String key) {
        return has(key) ? new JsonObject(requireType(Map.class, key, members.get(key))).toStringMap() : Map.of();
    }

    Map<String, String> toStringMap() {
        Map<String, String> texts = new LinkedHashMap<>();
        members.keySet().forEach(name -> texts.put(String.valueOf(name), getString(String.valueOf(name))));
        return texts;
    }

    private List<?> getList(String key) {
        return has(key) ? requireType(List.class, key, members.get(key)) : List.of();
    }

    private static <T> T requireType(Class<T> type, String key, @Nullable Object value) {
        if (!type.isInstance(value)) {
            throw newTypeError(key);
        }
        return type.cast(value);
    }

    private static InputException newTypeError(String key) {
        return new InputException("\"" + key + "\" is missing or of the wrong type");
    }
}
