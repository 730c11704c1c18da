package perftest.report.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import perftest.analysis.Comparison;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.spec.Requirement;
import perftest.text.Text;

/**
 * A run read from a {@code --json} file.
 *
 * @param truncated whether the file ended with an incomplete line, which was ignored
 */
public record SavedRun(Path file, RunInfo run, List<Result> results, boolean truncated) implements Comparison.Run {
    private static final String NOT_A_RUN = "this is not a saved run; perftest --json FILE writes one";

    /** Receives the lines of a saved run. An {@link InputException} from it gets the line number. */
    interface Visitor {
        void visitRun(RunInfo run, JsonObject json);

        void visitResult(Result result, JsonObject json);
    }

    public static SavedRun read(Path file) {
        List<RunInfo> runs = new ArrayList<>();
        List<Result> results = new ArrayList<>();
        boolean truncated = scan(file, new Visitor() {
            @Override
            public void visitRun(RunInfo run, JsonObject json) {
                runs.add(run);
            }

            @Override
            public void visitResult(Result result, JsonObject json) {
                results.add(result);
            }
        });
        return new SavedRun(file, runs.getFirst(), results, truncated);
    }

    /** Reads one line at a time. Returns whether the file ended with an incomplete line. */
    static boolean scan(Path file, Visitor visitor) {
        try (LastCharacter characters = new LastCharacter(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            return scan(file, new LineNumberReader(characters), characters, visitor);
        } catch (IOException e) {
            throw new InputException("cannot read " + file, e);
        }
    }

    private static boolean scan(Path file, LineNumberReader in, LastCharacter characters, Visitor visitor)
            throws IOException {
        // Check the first character, to reject a large file of another format without reading a whole line.
        int first = in.read();
        while (first == 0xFEFF || Character.isWhitespace(first)) {
            first = in.read();
        }
        int lineNumber = first < 0 ? 1 : in.getLineNumber() + 1;
        try {
            JsonObject header = parseHeader(first == '{' ? "{" + in.readLine() : "");
            visitor.visitRun(JsonCodec.decodeRun(header), header);
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                lineNumber++;
                JsonObject json;
                try {
                    json = line.isBlank() ? null : JsonObject.read(line);
                } catch (InputException e) {
                    // Every complete line starts with a brace and ends with a line feed.
                    if (line.startsWith("{") && in.readLine() == null && !characters.endsWithLineFeed()) {
                        return true;
                    }
                    throw e;
                }
                if (json != null) {
                    visitor.visitResult(parseResult(json), json);
                }
            }
            return false;
        } catch (InputException e) {
            throw e.at(file + ":" + lineNumber);
        }
    }

    private static JsonObject parseHeader(String line) {
        if (!line.contains("\"run\"")) {
            throw new InputException(NOT_A_RUN);
        }
        JsonObject json = JsonObject.read(line);
        if (!"run".equals(json.members().get("type"))) {
            throw new InputException(NOT_A_RUN);
        }
        return json;
    }

    private static Result parseResult(JsonObject json) {
        String type = json.getString("type");
        if (!type.equals("result")) {
            throw new InputException(
                    type.equals("run")
                            ? "the file contains a second run; pass each run as a separate file"
                            : "unknown record type " + Text.quote(type));
        }
        Result result = JsonCodec.decodeResult(json);
        String bounds = result.options().getOrDefault(Options.REQUIRE.name(), "");
        if (result.has(Column.MISSED)) {
            Requirement.parseList(result.text(Column.MISSED));
        }
        // The first release saved the bounds, and no verdict. It had no --load rows, to which they do not apply.
        return bounds.isEmpty() || result.has(Column.VERDICT) || result.has(Column.CLIENT_HOST)
                ? result
                : result.withVerdict(Requirement.parseList(bounds));
    }

    /** Tracks whether the input ended with a line feed, which {@code readLine} does not report. */
    private static final class LastCharacter extends FilterReader {
        private char last;

        LastCharacter(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            last = count > 0 ? buffer[offset + count - 1] : last;
            return count;
        }

        boolean endsWithLineFeed() {
            return last == '\n';
        }
    }

    /** Returns the results by title. Duplicate titles are numbered, as in {@code lat #2}. */
    @Override
    public Map<String, Result> byUniqueName() {
        Map<String, Result> byName = new LinkedHashMap<>();
        Map<String, Integer> occurrences = new HashMap<>();
        for (Result result : results) {
            String name;
            do {
                int occurrence = occurrences.merge(result.getTitle(), 1, Integer::sum);
                name = occurrence == 1 ? result.getTitle() : result.getTitle() + " #" + occurrence;
            } while (byName.containsKey(name));
            byName.put(name, result);
        }
        return byName;
    }
}
