package perftest.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sanitizes, wraps and pads text for messages and tables. */
public final class Text {
    /** The width of the narrowest supported terminal, in columns. */
    public static final int WIDTH = 80;

    /** Control characters, format controls such as the bidirectional overrides, and line and paragraph separators. */
    public static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private Text() {}

    /** Quotes user input for a message, truncated to 60 characters. */
    public static String quote(String text) {
        return "'" + toPrintable(text.length() > 60 ? text.substring(0, 60) + "..." : text) + "'";
    }

    /** Replaces each of the {@link #CONTROLS} with a space, so that untrusted text stays one line in reading order. */
    public static String toPrintable(String text) {
        // The pattern takes 100 ns per character, and a page has megabytes of ASCII.
        for (int index = 0; index < text.length(); index++) {
            if (text.charAt(index) < ' ' || text.charAt(index) > '~') {
                return CONTROLS.matcher(text).replaceAll(" ");
            }
        }
        return text;
    }

    /** Wraps the text to the given width, and indents all lines but the first. */
    public static List<String> wrap(String text, int width, int indent) {
        List<String> lines = new ArrayList<>();
        for (String rest = text; ; ) {
            int availableWidth = lines.isEmpty() ? width : width - indent;
            int spaceIndex = rest.lastIndexOf(' ', availableWidth);
            int end = rest.length() <= availableWidth ? rest.length() : spaceIndex > 0 ? spaceIndex : availableWidth;
            lines.add(" ".repeat(lines.isEmpty() ? 0 : indent) + rest.substring(0, end));
            rest = rest.substring(end).stripLeading();
            if (rest.isEmpty()) {
                return lines;
            }
        }
    }

    /** Returns {@code text} if it fits in {@code width}, and otherwise "..." followed by its end. */
    public static String truncateStart(String text, int width) {
        return getWidth(text) <= width
                ? text
                : "..." + text.substring(text.offsetByCodePoints(text.length(), 3 - width));
    }

    public static String padLeft(String text, int width) {
        return " ".repeat(Math.max(0, width - getWidth(text))) + text;
    }

    public static String padRight(String text, int width) {
        return text + " ".repeat(Math.max(0, width - getWidth(text)));
    }

    /** Returns the width of the widest of {@code texts}, or 0 if there is none. */
    public static int getMaxWidth(Stream<String> texts) {
        return texts.mapToInt(Text::getWidth).max().orElse(0);
    }

    public static int getWidth(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Pads {@code text} to {@code width}, with at least one trailing space. */
    public static String padCell(String text, int width) {
        return padRight(text + " ", width);
    }
}
