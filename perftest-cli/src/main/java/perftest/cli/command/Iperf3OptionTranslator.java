package perftest.cli.command;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import perftest.text.Decimals;
import perftest.text.Words;

/** Translates an invalid command line that has iperf3's options to the equivalent perftest command. */
final class Iperf3OptionTranslator {
    private static final String NUMBER = "\\d+(\\.\\d+)?";
    private static final String AMOUNT = NUMBER + "[kKmMgG]?(bit)?";

    /** Matches a host name or an address, and no CPU list. */
    private static final String HOST = "[A-Za-z][\\w.-]*|\\d+(\\.\\d+){3}|[\\w:.%]*:[\\w:.%]*";

    /**
     * @param value what the next word must match; null for a flag
     * @param unambiguous whether the option and value are never valid in perftest
     */
    private record Mapping(String spellings, @Nullable String value, String translated, boolean unambiguous) {}

    private static final List<Mapping> MAPPINGS = List.of(
            new Mapping("-c|--client", HOST, "", true),
            new Mapping("-u|--udp", null, "-x udp", true),
            new Mapping("-P|--parallel", "[2-9]|[1-9]\\d+", "-T", true),
            new Mapping("-t|--time", NUMBER, "--duration", true),
            new Mapping("-b|--bandwidth", AMOUNT, "--bitrate", true),
            new Mapping("-R", null, "--reverse", true),
            new Mapping("-J", null, "--json -", true),
            new Mapping("-P|--parallel", "1", "-T", false),
            new Mapping("-l|--length", AMOUNT, "-s", true),
            new Mapping("-f|--format", "[kmgtKMGT]", "--units", false),
            new Mapping("-n|--bytes", AMOUNT, "-n", false),
            new Mapping("-i", NUMBER, "--interval", false),
            new Mapping("-O|--omit", NUMBER, "--warmup-time", false),
            new Mapping("-w", AMOUNT, "--rcvbuf", false),
            new Mapping("-C", "[a-z]\\w*", "--congestion", false));

    private final List<String> translated = new ArrayList<>();
    private final List<String> originals = new ArrayList<>();

    private String caveat = "";

    private Iperf3OptionTranslator() {}

    /** Returns empty if {@code arguments} has no iperf3 option. */
    static Optional<String> suggestTranslation(List<String> arguments) {
        if (!arguments.isEmpty()
                && arguments.get(0).equals("-s")
                && (arguments.size() == 1 || arguments.get(1).startsWith("-"))) {
            return Optional.of(
                    "-s is iperf3's server option; run perftest with no arguments, or perftest --keep for many clients");
        }
        Iperf3OptionTranslator translator = new Iperf3OptionTranslator();
        List<String> words = new ArrayList<>();
        // As in -P4 and -t10.
        arguments.forEach(word -> words.addAll(
                word.matches("-[Ptb]\\d.*") ? List.of(word.substring(0, 2), word.substring(2)) : List.of(word)));
        translator.translate(words, words.stream().anyMatch(word -> word.equals("--client")) || hasHost(words));
        return translator.originals.isEmpty() ? Optional.empty() : Optional.of(translator.formatSuggestion());
    }

    private static boolean hasHost(List<String> words) {
        int index = words.indexOf("-c");
        return index >= 0 && index + 1 < words.size() && words.get(index + 1).matches(HOST);
    }

    /** @param isIperf3Command whether to translate the ambiguous options too */
    private void translate(List<String> words, boolean isIperf3Command) {
        for (int index = 0; index < words.size(); index++) {
            String word = words.get(index);
            String next = index + 1 < words.size() ? words.get(index + 1) : "";
            boolean isPerftestOption = (word.equals("-R") && next.matches(NUMBER + "%?"))
                    || (word.equals("-u") && next.matches("\\d+|auto"))
                    || (word.equals("-b") && new File(next).isFile());
            Mapping mapping = MAPPINGS.stream()
                    .filter(each -> !isPerftestOption
                            && (each.unambiguous || isIperf3Command)
                            && word.matches(each.spellings)
                            && (each.value == null || next.matches(each.value)))
                    .findFirst()
                    .orElse(null);
            if (mapping == null) {
                translated.add(word);
            } else if (mapping.value == null) {
                originals.add(word);
                translated.addAll(Words.split(mapping.translated));
            } else {
                originals.add(word + " " + next);
                addOption(mapping.translated, next);
                index++;
            }
        }
    }

    private void addOption(String option, String value) {
        if (option.isEmpty()) {
            translated.add(0, value);
        } else if (option.equals("--duration")) {
            translated.addAll(value.equals("0") ? List.of("-n", "0") : List.of(option, value + "s"));
        } else if (option.equals("--units")) {
            translated.addAll(List.of(option, Character.isLowerCase(value.charAt(0)) ? "bits" : "bytes"));
        } else if (option.equals("-n")) {
            caveat = "; perftest's -n counts messages, not bytes";
        } else if (option.equals("--rcvbuf")) {
            translated.addAll(List.of("--sndbuf", value, option, value));
        } else if (!value.equals("0")) {
            translated.addAll(List.of(option, value));
        }
    }

    private String formatSuggestion() {
        boolean isUdp = translated.contains("udp");
        if (!translated.contains("-t") && !translated.contains("-b")) {
            translated.addAll(List.of("-t", "tag_bw"));
            if (!translated.contains("-s") && (isUdp || !translated.contains("--bitrate"))) {
                translated.addAll(List.of("-s", isUdp ? "1400" : "128K"));
            }
        }
        // iperf3 paces UDP by default.
        if (originals.contains("-u")
                && !translated.contains("--bitrate")
                && !originals.contains("-b 0")
                && translated.contains("tag_bw")) {
            translated.addAll(List.of("--bitrate", "1M"));
        }
        // iperf3's bitrate is per stream, and perftest's is the total.
        int rateIndex = translated.indexOf("--bitrate") + 1;
        int threadsIndex = translated.indexOf("-T") + 1;
        if (rateIndex > 0
                && threadsIndex > 0
                && Math.max(rateIndex, threadsIndex) < translated.size()
                && translated.get(rateIndex).matches(AMOUNT)
                && translated.get(threadsIndex).matches("\\d{1,4}")) {
            String number = translated.get(rateIndex).replaceFirst("[a-zA-Z]+$", "");
            translated.set(
                    rateIndex,
                    Decimals.formatSignificant(
                                    Double.parseDouble(number) * Integer.parseInt(translated.get(threadsIndex)), 9)
                            + translated.get(rateIndex).substring(number.length()));
        }
        return String.join(", ", originals) + (originals.size() > 1 ? " are iperf3 options" : " is an iperf3 option")
                + "; the equivalent is: perftest " + Words.join(translated) + caveat;
    }
}
