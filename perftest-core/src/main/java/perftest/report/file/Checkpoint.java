package perftest.report.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.io.ScratchFile;
import perftest.report.PlanSignature;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.spec.Options;

/** The results in the JSON file of a run that may have been killed, by test. They are held in a scratch file. */
public final class Checkpoint implements AutoCloseable {
    static final String HEADER_PREFIX = "{\"type\":\"run\"";

    private final ScratchFile lines;
    private final Map<Long, SavedTest> testsByIndex = new HashMap<>();
    private @Nullable RunInfo run;
    private @Nullable PlanSignature plan;

    private record Row(long position, int length, String name, boolean isComplete, String requirements) {}

    /** The rows of one test, in the file's order. */
    public final class SavedTest {
        private final long index;
        private final List<Row> rows = new ArrayList<>(1);

        private SavedTest(long index) {
            this.index = index;
        }

        /** Returns whether the test has {@code expectedRowCount} rows, and none is failed, skipped or partial. */
        public boolean isComplete(long expectedRowCount) {
            return rows.size() == expectedRowCount && rows.stream().allMatch(Row::isComplete);
        }

        /** Returns the value of {@code --require} that the verdicts are for, or an empty string. */
        public String getRequirements() {
            return rows.getFirst().requirements;
        }

        public Stream<String> streamNames() {
            return rows.stream().map(Row::name);
        }

        public Stream<String> streamLines() {
            return rows.stream().map(Checkpoint.this::readLine);
        }

        public void replaceResults(UnaryOperator<Result> mapper) {
            rows.replaceAll(row -> {
                Result result = mapper.apply(JsonFile.parse(readLine(row)));
                return storeRow(result, JsonFile.formatLine(index, result));
            });
        }
    }

    private Checkpoint(ScratchFile lines) {
        this.lines = lines;
    }

    /**
     * Returns empty if {@code file} does not exist, or ends within the run's line.
     *
     * @throws InputException if it is not a saved run that records its plan
     */
    public static Optional<Checkpoint> read(Path file) {
        Checkpoint checkpoint;
        try {
            if (!Files.exists(file) || endsWithinHeader(file)) {
                return Optional.empty();
            }
            checkpoint = new Checkpoint(new ScratchFile());
        } catch (IOException e) {
            throw new InputException("cannot read " + file, e);
        }
        try {
            SavedRun.scan(file, checkpoint.new Loader());
            return Optional.of(checkpoint);
        } catch (RuntimeException e) {
            checkpoint.close();
            throw e;
        }
    }

    private static boolean endsWithinHeader(Path file) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            if (!HEADER_PREFIX.startsWith(new String(in.readNBytes(HEADER_PREFIX.length()), ISO_8859_1))) {
                return false;
            }
            int next = in.read();
            while (next >= 0 && next != '\n' && next != '\r') {
                next = in.read();
            }
            return next < 0;
        }
    }

    public RunInfo getRun() {
        return requireNonNull(run);
    }

    public PlanSignature getPlan() {
        return requireNonNull(plan);
    }

    /** @param testIndex the test's position in the plan */
    public Optional<SavedTest> findTest(long testIndex) {
        return Optional.ofNullable(testsByIndex.get(testIndex));
    }

    private Row storeRow(Result result, String line) {
        byte[] bytes = line.getBytes(UTF_8);
        try {
            lines.write(bytes);
        } catch (IOException e) {
            throw new Failure("cannot write the kept results to a temporary file", e);
        }
        return new Row(
                lines.getSize() - bytes.length,
                bytes.length,
                result.name(),
                result.isComplete(),
                result.options().getOrDefault(Options.REQUIRE.name(), ""));
    }

    private String readLine(Row row) {
        try {
            return new String(lines.read(row.position, row.length), UTF_8);
        } catch (IOException e) {
            throw new Failure("cannot read the kept results from a temporary file", e);
        }
    }

    @Override
    public void close() {
        lines.close();
    }

    private final class Loader implements SavedRun.Visitor {
        @Override
        public void visitRun(RunInfo savedRun, JsonObject json) {
            run = savedRun;
            plan = PlanSignatureCodec.decode(json);
        }

        @Override
        public void visitResult(Result result, JsonObject json) {
            boolean isDraft = !json.has(JsonFile.TEST_INDEX) && (result.isPair() || result.isTotal());
            if (isDraft) {
                return;
            }
            long index = json.getLong(JsonFile.TEST_INDEX);
            if (index < 0 || index >= getPlan().testCount()) {
                throw new InputException(JsonFile.TEST_INDEX + " is " + index + ", and the plan has "
                        + getPlan().testCount() + " tests");
            }
            // The index becomes the last key again, even if a tool has reordered the keys.
            Map<Object, @Nullable Object> members = new LinkedHashMap<>(json.members());
            members.remove(JsonFile.TEST_INDEX);
            members.put(JsonFile.TEST_INDEX, index);
            testsByIndex.computeIfAbsent(index, SavedTest::new).rows.add(storeRow(result, JsonObject.write(members)));
        }
    }
}
