package perftest.option;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One option: its names, its help and its parser.
 *
 * @param name the long name, or the letter where there is no long one
 * @param letter the short name, or a space if there is none
 * @param aliasOf the option that this one sets, to the text that its parser returns
 */
public record Option<T>(
        String name,
        char letter,
        Value value,
        Group group,
        String help,
        Function<String, T> parser,
        @Nullable Option<?> aliasOf) {

    /** The kind of an option's value. Its name is the placeholder in the help. */
    public enum Value {
        FLAG,
        NAME,
        MODE,
        COUNT,
        BYTES,
        TIME,
        PER_S,
        RATE,
        PERCENT,
        RANK,
        /** Sizes and weights, separated by commas. */
        MIX,
        LAYOUT,
        TYPE,
        PATH,
        ADDRESS,
        PORT,
        CPUS,
        BOUND,
        /** Test options, nested in quotes. */
        OPTIONS,
        JVM_OPTIONS,
        VALUE
    }

    /** A section of the help, and what its options have in common. */
    public record Group(String title, Effect effect) {}

    public enum Effect {
        /** Both ends read the option. */
        SHARED,
        CLIENT,
        /** The test is skipped. */
        SKIPS,
        NONE
    }

    public boolean takesValue() {
        return value != Value.FLAG;
    }

    public String placeholder() {
        return takesValue() ? value.name() : "";
    }

    /** Returns the short form, such as {@code -s}, or the long form if there is none. */
    public String shortestSpelling() {
        return letter == ' ' ? spelling() : "-" + letter;
    }

    /** Returns the name with its leading dashes. */
    public String spelling() {
        return (name.length() == 1 ? "-" : "--") + name;
    }
}
