package perftest.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import perftest.option.Getopt;
import perftest.spec.InputException;
import perftest.spec.JvmOptions;
import perftest.spec.Options;
import perftest.text.Text;
import perftest.text.Words;

/** Parses batch files into levels, including their lines' {@code -b} files and {@code --sweep} levels. */
public final class BatchFiles {
    private static final int MAX_DEPTH = 32;

    private static final int MAX_BYTES = 64 << 20;
    private static final int MAX_LINE_LENGTH = 64 << 10;

    /** UCX also accepts {@code -l} in a batch line, where it has no effect. */
    private static final Map<String, Boolean> LINE_OPTIONS =
            Map.of("-b", true, "--batch", true, "--sweep", true, "-l", false);

    private final @Nullable Path bundledDirectory;
    private final Map<String, Boolean> runOptions;
    private final Map<Path, PlanLevel> parsedLevels = new HashMap<>();
    private final Set<Path> openFiles = new LinkedHashSet<>();
    private final List<Path> inputs = new ArrayList<>();

    /**
     * @param bundledDirectory the directory of the bundled batch files, which is searched if a file is not found
     * @param runOptions the command-line-only options and whether each takes a value, to report one that a line uses
     */
    public BatchFiles(@Nullable Path bundledDirectory, Map<String, Boolean> runOptions) {
        this.bundledDirectory = bundledDirectory;
        this.runOptions = new HashMap<>(runOptions);
        this.runOptions.putAll(LINE_OPTIONS);
    }

    public PlanLevel read(String name) {
        return read(Path.of(""), name);
    }

    /** Returns every file that was read. */
    public List<Path> inputs() {
        return inputs;
    }

    private PlanLevel read(Path directory, String name) {
        Path file = resolveFile(directory, name);
        try {
            // A pipe, as from <(command), has no real path.
            Path identity = Files.isRegularFile(file) ? file.toRealPath() : file.toAbsolutePath();
            PlanLevel level = parsedLevels.get(identity);
            if (level == null) {
                if (!openFiles.add(identity)) {
                    throw new InputException(file + " includes itself through a cycle of -b");
                }
                checkDepth(openFiles.size());
                inputs.add(file);
                level = parse(file, readText(file));
                openFiles.remove(identity);
                parsedLevels.put(identity, level);
            }
            checkDepth(openFiles.size() + level.depth());
            return level;
        } catch (IOException e) {
            throw new InputException("cannot read the batch file " + file, e);
        }
    }

    private Path resolveFile(Path directory, String name) {
        try {
            Path file = directory.resolve(name);
            if (bundledDirectory == null || (Files.exists(file) && !Files.isDirectory(file))) {
                return file;
            }
            Path bundledFile =
                    bundledDirectory.resolve(name.startsWith("batch/") ? name.substring("batch/".length()) : name);
            return Files.isRegularFile(bundledFile) ? bundledFile : file;
        } catch (InvalidPathException e) {
            throw new InputException(Text.quote(name) + " is not a file name: " + e.getReason());
        }
    }

    private static void checkDepth(int depth) {
        if (depth > MAX_DEPTH + 1) {
            throw new InputException("-b nests more than " + MAX_DEPTH + " deep");
        }
    }

    private static String readText(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("it is a directory");
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        }
        if (bytes.length > MAX_BYTES) {
            throw new IOException("it is larger than 64 MiB");
        }
        return new String(bytes, UTF_8);
    }

    private PlanLevel parse(Path file, String text) {
        List<PlanLevel.Line> lines = new ArrayList<>();
        Iterator<String> textLines = text.lines().iterator();
        long testCount = 0;
        for (int lineNumber = 1; textLines.hasNext(); lineNumber++) {
            try {
                List<String> words = splitLine(textLines.next());
                if (!words.isEmpty()) {
                    PlanLevel.Line line = parseLine(file, words);
                    testCount = PlanLevel.checkTestCount(testCount + PlanLevel.countTests(line.nested()));
                    lines.add(line);
                }
            } catch (InputException e) {
                throw e.at(file + ":" + lineNumber);
            }
        }
        if (lines.isEmpty()) {
            throw new InputException(
                    file + ": the batch file contains no test; each line is a name followed by test options");
        }
        return new PlanLevel(String.valueOf(file.getFileName()), lines);
    }

    /** Splits one line of a text file into words, and rejects text that is not UTF-8. */
    public static List<String> splitLine(String textLine) {
        if (textLine.indexOf(0) >= 0) {
            throw new InputException("this is UTF-16 or binary, not UTF-8 text; save the file as UTF-8");
        }
        if (textLine.length() > MAX_LINE_LENGTH) {
            throw new InputException("the line is longer than " + MAX_LINE_LENGTH + " characters");
        }
        List<String> words = Words.split(textLine);
        for (String word : words) {
            if (word.indexOf(0xFFFD) >= 0) {
                throw new InputException(Text.quote(word) + " is not UTF-8 text; save the file as UTF-8");
            }
        }
        return words;
    }

    private PlanLevel.Line parseLine(Path file, List<String> words) {
        String name = Getopt.rejectTypographicDash(words.get(0));
        if (name.startsWith("-")) {
            throw new InputException("the line starts with the option " + Text.quote(name) + " and has no name");
        }
        Getopt options = new Getopt(words.subList(1, words.size()), runOptions, Options.TABLE)
                .requireNoRunOptions(LINE_OPTIONS.keySet());
        JvmOptions.requireTuningOnly(options.settings().all(Options.JVM));
        List<PlanLevel> nested = new ArrayList<>();
        for (Getopt.ParsedOption option : options.getParsedOwnOptions()) {
            if (option.value() != null) {
                nested.add(
                        option.spelling().equals("--sweep")
                                ? parseSweep(option.value())
                                : read(file.resolveSibling(""), option.value()));
                // Enforces the limit before the next sweep is expanded.
                PlanLevel.countTests(nested);
            }
        }
        return new PlanLevel.Line(name, options.settings(), List.copyOf(nested));
    }

    private static PlanLevel parseSweep(String text) {
        PlanLevel sweep = Sweep.parse(text);
        sweep.lines()
                .forEach(line -> JvmOptions.requireTuningOnly(line.settings().all(Options.JVM)));
        return sweep;
    }
}
