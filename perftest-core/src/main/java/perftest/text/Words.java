package perftest.text;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import perftest.spec.InputException;

/** Splits a line into words as a shell would, without escapes or expansion. */
public final class Words {
    private Words() {}

    /** Splits at any Unicode space outside quotes. A word that starts with # begins a comment. */
    public static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        char closing = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (closing != 0) {
                if (c == closing) {
                    closing = 0;
                } else {
                    word.append(c);
                }
            } else if (isSpace(c)) {
                if (inWord) {
                    words.add(word.toString());
                    word.setLength(0);
                }
                inWord = false;
            } else if (c == '#' && !inWord) {
                break;
            } else {
                // An apostrophe inside a name, as in Bob's, does not open a quote.
                boolean mayOpen = !inWord || word.isEmpty() || word.charAt(0) == '-';
                closing = mayOpen ? getClosingQuote(c) : 0;
                if (closing == 0) {
                    word.append(c);
                }
                inWord = true;
            }
        }
        if (closing != 0) {
            throw new InputException("a quote is not closed: " + closing + " is missing");
        }
        if (inWord) {
            words.add(word.toString());
        }
        return words;
    }

    /** Word processors turn straight quotes into curly ones. */
    private static char getClosingQuote(char c) {
        return switch (c) {
            case '"', '\'' -> c;
            case '“' -> '”';
            case '‘' -> '’';
            default -> 0;
        };
    }

    /** Zero-width spaces and byte-order marks come with pasted and concatenated files. */
    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == 0x85 || c == 0x200B || c == 0xFEFF;
    }

    /** Joins {@code words} into a shell command line, with quotes where needed. */
    public static String join(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }
}
