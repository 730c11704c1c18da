package perftest.cli.command;

import com.beust.jcommander.JCommander;
import com.beust.jcommander.Parameter;
import com.beust.jcommander.ParameterDescription;
import com.beust.jcommander.ParameterException;
import com.beust.jcommander.converters.IParameterSplitter;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import perftest.option.Getopt;
import perftest.option.OptionTable;
import perftest.spec.InputException;
import perftest.text.Text;

/** Binds the arguments to a command's annotated fields. {@link Getopt} first normalizes them for JCommander. */
final class Arguments {
    private final JCommander commander;
    private final Getopt parsed;

    /** By default JCommander splits the value of a list option at commas. */
    public static final class NoSplitter implements IParameterSplitter {
        @Override
        public List<String> split(String value) {
            return List.of(value);
        }
    }

    Arguments(Object command, List<String> arguments, OptionTable table) {
        commander = JCommander.newBuilder()
                .addObject(command)
                .addConverterInstanceFactory(new OptionConverters())
                .expandAtSign(false)
                .allowParameterOverwriting(true)
                .build();
        commander.createDescriptions();
        Map<String, Boolean> takesValue = new HashMap<>();
        for (Parameter parameter : listParameters()) {
            for (String name : parameter.names()) {
                takesValue.put(name, !parameter.placeholder().isEmpty());
            }
        }
        parsed = new Getopt(arguments, takesValue, table);
        List<String> normalized = new ArrayList<>();
        Set<Parameter> flags = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Getopt.ParsedOption option : parsed.getParsedOwnOptions()) {
            if (option.value() != null) {
                normalized.addAll(List.of(option.spelling(), option.value()));
            } else if (flags.add(findParameter(option.spelling()))) {
                normalized.add(option.spelling());
            }
        }
        try {
            commander.parse(normalized.toArray(new String[0]));
        } catch (ParameterException e) {
            throw new InputException(String.valueOf(e.getMessage()));
        }
    }

    /** Returns the help entries of the command's options. */
    List<Help.Entry> listEntries() {
        return listParameters().stream()
                .map(parameter -> new Help.Entry(
                        parameter.category().isEmpty() ? "Options" : parameter.category(),
                        (String.join(", ", parameter.names()) + " " + parameter.placeholder()).strip(),
                        parameter.description()))
                .toList();
    }

    private List<Parameter> listParameters() {
        return commander.getParameters().stream()
                .map(ParameterDescription::getParameterAnnotation)
                .sorted(Comparator.comparingInt(Parameter::order))
                .toList();
    }

    Parameter findParameter(String spelling) {
        return listParameters().stream()
                .filter(parameter -> List.of(parameter.names()).contains(spelling))
                .findFirst()
                .orElseThrow();
    }

    Getopt getParsed() {
        return parsed;
    }

    /** Applies {@code parser}, and prefixes its error with {@code spelling}. */
    static <T> T parseValue(String spelling, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (InputException e) {
            throw e.at(spelling);
        } catch (InvalidPathException e) {
            throw new InputException(spelling + ": " + Text.quote(text) + " is not a file name");
        }
    }
}
