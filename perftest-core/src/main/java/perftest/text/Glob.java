package perftest.text;

import java.util.List;

/** A pattern in which {@code *} matches any text, and every other character matches itself. */
public final class Glob {
    private final String text;
    private final List<String> literals;

    public Glob(String text) {
        this.text = text;
        literals = List.of(text.split("\\*", -1));
    }

    /** Matches the whole of {@code name}. Unlike a regular expression, it does not backtrack. */
    public boolean matches(String name) {
        if (literals.size() == 1) {
            return name.equals(text);
        } else if (!name.startsWith(literals.getFirst()) || !name.endsWith(literals.getLast())) {
            return false;
        }
        int position = literals.getFirst().length();
        for (String literal : literals.subList(1, literals.size() - 1)) {
            int start = name.indexOf(literal, position);
            if (start < 0) {
                return false;
            }
            position = start + literal.length();
        }
        return position <= name.length() - literals.getLast().length();
    }

    @Override
    public String toString() {
        return text;
    }
}
