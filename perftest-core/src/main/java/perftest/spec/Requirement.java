package perftest.spec;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import perftest.text.Decimals;
import perftest.text.Text;

/** A bound on a result column, such as {@code p99_us<50}, in that column's unit. */
public record Requirement(Column column, String comparison, double bound) {
    private static final Pattern REQUIREMENT_PATTERN =
            Pattern.compile("\\s*(\\w+)\\s*(<=|>=|==|!=|<|>|=)\\s*(\\S+(?: [^\\d\\s]+)?)\\s*");

    public static List<Requirement> parseList(String text) {
        List<Requirement> requirements = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            Matcher matcher = REQUIREMENT_PATTERN.matcher(part);
            if (!matcher.matches()) {
                throw new InputException(Text.quote(part) + " is not a requirement such as 'p99_us<50'");
            }
            Column column = Column.parseNumeric(matcher.group(1));
            requirements.add(new Requirement(column, matcher.group(2), BoundUnits.parse(column, matcher.group(3))));
        }
        return requirements;
    }

    /** The inverse of {@link #parseList}. */
    public static String join(List<Requirement> requirements) {
        return requirements.stream().map(Requirement::toString).collect(Collectors.joining(","));
    }

    public boolean isSatisfiedBy(double value) {
        return switch (comparison) {
            case "<" -> value < bound;
            case "<=" -> value <= bound;
            case ">" -> value > bound;
            case ">=" -> value >= bound;
            case "!=" -> value != bound;
            default -> value == bound;
        };
    }

    @Override
    public String toString() {
        return column.key() + comparison + Decimals.formatPlain(bound);
    }
}
