package perftest.cli.command;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import perftest.option.Option;
import perftest.platform.MachineInfo;
import perftest.spec.Action;
import perftest.spec.Options;
import perftest.spec.TestType;
import perftest.text.Names;
import perftest.text.Text;
import perftest.text.Words;

/** Renders the help from the option declarations in {@link Options} and {@link RunOptions}. The manual page uses it too. */
public final class Help {
    public static final String EXIT_CODES =
            "0 success, 1 a test failed or none ran, 2 invalid input, 3 a bound was missed, 130 interrupted.";

    private static final int DESCRIPTION_COLUMN = 30;

    private static final List<String> COMMON_OPTIONS = Words.split(
            "--test --transport --reverse --bidir --iterations --duration --threads --rate --bitrate --size --trials"
                    + " --require --batch --sweep --port --cpus --brief --units --extra --final --csv --json --html");

    private static final String USAGE = """
            perftest measures latency, bandwidth and loss, on networks and in memory.

            Usage:
              perftest [options]                     start a server for one client
              perftest HOST [options]                run tests against the server on HOST
              perftest -l [options]                  start a local server, and run tests
              perftest --ssh [USER@]HOST [options]   start a server over ssh, and run tests
              perftest --hosts A,B,C [options]       run tests between every pair of hosts
              perftest check HOST                    test a link, and diagnose problems
              perftest report|compare|publish ...    process saved runs; each has a --help
              perftest devices                       list local transports and devices

            Examples:
              perftest HOST -t tag_lat --trials 5    latency, with a confidence interval
              perftest HOST -t tag_bw -s 128K --brief --units bits
                                                     throughput in Mbit/s
              perftest HOST -t tag_bw --sweep size=8..1M -f --html sweep.html
                                                     a size sweep, with charts

            Sizes take K, M and G (powers of 1024), counts and rates take k, M and G
            (powers of 1000), and times take ms, s, m and h. Defaults are in parentheses.
            """;

    public record Entry(String section, String term, String description) {
        boolean hasSpelling(List<String> spellings) {
            return !Collections.disjoint(List.of(term.split(",? ")), spellings);
        }
    }

    /** The help of one command. Entries of one section are adjacent. */
    public record Page(String usage, List<Entry> entries) {
        String format() {
            StringBuilder text = new StringBuilder();
            usage.lines().forEach(line -> text.append(wrapLine(line, 2)));
            String section = "";
            for (Entry entry : entries) {
                if (!entry.section.equals(section)) {
                    section = entry.section;
                    text.append('\n').append(section).append(":\n");
                }
                String indent = entry.term.startsWith("--") ? "      " : "  ";
                String line = Text.padCell(indent + entry.term, DESCRIPTION_COLUMN) + entry.description;
                text.append(wrapLine(line.stripTrailing(), DESCRIPTION_COLUMN));
            }
            return text.toString();
        }
    }

    private Help() {}

    /** Returns the complete help of the main command, and then that of each subcommand. */
    public static List<Page> listPages() {
        return List.of(
                new Page(USAGE, listMainEntries()),
                CheckCommand.createHelpPage(),
                new ReportCommand().createHelpPage(),
                new CompareCommand().createHelpPage(),
                new PublishCommand(Map.of()).createHelpPage(),
                new DevicesCommand().createHelpPage());
    }

    static String formatMain(boolean showsAll) {
        if (showsAll) {
            return new Page(USAGE, listMainEntries()).format() + "\n" + wrapLine("Exit codes: " + EXIT_CODES, 2);
        }
        List<Entry> common = listMainEntries().stream()
                .filter(entry -> entry.hasSpelling(COMMON_OPTIONS))
                .map(entry -> new Entry("Common options", entry.term, entry.description))
                .toList();
        return new Page(USAGE, common).format() + "\n'perftest --help all' lists every option, test and exit code.\n";
    }

    static String formatVersion() {
        return "perftest " + MachineInfo.getVersion() + "\n";
    }

    private static List<Entry> listMainEntries() {
        List<Entry> entries = new ArrayList<>();
        for (Option.Group group :
                Options.TABLE.all().stream().map(Option::group).distinct().toList()) {
            List<Option<?>> options = Options.TABLE.all().stream()
                    .filter(option -> option.group().equals(group))
                    .toList();
            if (group.effect() == Option.Effect.NONE) {
                entries.add(new Entry(
                        group.title(), options.stream().map(Help::formatTerm).collect(Collectors.joining(", ")), ""));
            } else {
                options.forEach(option -> entries.add(new Entry(group.title(), formatTerm(option), option.help())));
            }
        }
        for (Action action : Action.values()) {
            String names = Stream.of(TestType.values())
                    .filter(test -> test.action() == action)
                    .map(Names::of)
                    .collect(Collectors.joining(" "));
            entries.add(new Entry("Tests", action.description(), names));
        }
        entries.addAll(new Arguments(new RunOptions(), List.of(), Options.TABLE).listEntries());
        return entries;
    }

    private static String formatTerm(Option<?> option) {
        String shortForm = option.spelling().equals(option.shortestSpelling()) ? "" : option.shortestSpelling() + ", ";
        return (shortForm + option.spelling() + " " + option.placeholder()).strip();
    }

    private static String wrapLine(String line, int indent) {
        return String.join("\n", Text.wrap(line, Text.WIDTH, indent)) + "\n";
    }
}
