package perftest.report.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import perftest.text.Text;

/**
 * Measures, wraps and shortens text without a font.
 *
 * @param getCharacterWidth returns the width of a code point
 */
record TextWrapper(IntToDoubleFunction getCharacterWidth) {
    /** Measures in terminal columns. */
    static final TextWrapper COLUMNS = new TextWrapper(codePoint -> isFullWidth(codePoint) ? 2 : 1);

    private static final String ELLIPSIS = "…";

    /** Returns a wrapper whose widths in pixels are at least those of the common sans-serif fonts. */
    static TextWrapper forFontSize(double size) {
        return new TextWrapper(codePoint -> size * estimateEms(codePoint));
    }

    private static double estimateEms(int codePoint) {
        if (isFullWidth(codePoint) || "mwMW%@…".indexOf(codePoint) >= 0) {
            return 1;
        } else if (" .,:;'!|/()[]-fijlrtI".indexOf(codePoint) >= 0) {
            return 0.36;
        }
        return Character.isLowerCase(codePoint) || Character.isDigit(codePoint) ? 0.63 : 0.76;
    }

    /** An approximation of Unicode's East Asian Wide class: Hangul, the CJK blocks and emoji. */
    private static boolean isFullWidth(int codePoint) {
        return (codePoint >= 0x2E80 && codePoint <= 0xD7A3)
                || (codePoint >= 0xF900 && codePoint <= 0xFF60)
                || codePoint >= 0x1F300;
    }

    double getWidth(String text) {
        return text.codePoints().mapToDouble(getCharacterWidth).sum();
    }

    double getMaxWidth(List<String> texts) {
        return texts.stream().mapToDouble(this::getWidth).max().orElse(0);
    }

    /** Returns {@code text} within {@code width}. Names differ mostly at their ends, so the middle is dropped. */
    String shorten(String text, double width) {
        String printable = Text.toPrintable(text);
        if (getWidth(printable) <= width) {
            return printable;
        }
        double half = (width - getWidth(ELLIPSIS)) / 2;
        String reversed = new StringBuilder(printable).reverse().toString();
        return printable.substring(0, countFittingChars(printable, half))
                + ELLIPSIS
                + printable.substring(printable.length() - countFittingChars(reversed, half));
    }

    /** Breaks {@code text} after spaces and slashes where it can. The last of {@code maxLineCount} lines is shortened. */
    List<String> wrap(String text, double width, int maxLineCount) {
        List<String> lines = new ArrayList<>();
        String rest = Text.toPrintable(text).strip();
        while (lines.size() < maxLineCount - 1 && getWidth(rest) > width) {
            int fitting = countFittingChars(rest, width);
            int breakIndex = Math.max(rest.lastIndexOf(' ', fitting), rest.lastIndexOf('/', fitting - 1) + 1);
            int end = breakIndex > fitting / 2 ? breakIndex : fitting;
            lines.add(rest.substring(0, end).strip());
            rest = rest.substring(end).strip();
        }
        lines.add(shorten(rest, width));
        return lines;
    }

    /** Returns the length of the longest prefix of {@code text} within {@code width}. */
    private int countFittingChars(String text, double width) {
        int length = 0;
        for (double remaining = width; length < text.length(); length = text.offsetByCodePoints(length, 1)) {
            remaining -= getCharacterWidth.applyAsDouble(text.codePointAt(length));
            if (remaining < 0) {
                break;
            }
        }
        return length;
    }
}
