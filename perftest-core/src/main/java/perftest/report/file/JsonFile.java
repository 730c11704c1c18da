package perftest.report.file;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import perftest.io.TextOutput;
import perftest.report.KeptResults;
import perftest.report.PlanSignature;
import perftest.report.Report;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.spec.InputException;

/** {@code --json}: a line for the run, then one for each result. {@link SavedRun} reads it back. */
public final class JsonFile implements Report {
    /** The last key of a result's line: the position of its test in the plan. */
    static final String TEST_INDEX = "test_index";

    private static final String TEST_INDEX_PREFIX = ",\"" + TEST_INDEX + "\":";

    private final TextOutput out;

    /** The plan index of each result between {@link #commit} and {@link #result}. */
    private final IdentityHashMap<Result, Long> testIndexes = new IdentityHashMap<>();

    private @Nullable PlanSignature plan;
    private long lastTestIndex = -1;
    private boolean needsSort;

    /** False once {@link #resume} and {@link #commit} write the results instead of {@link #result}. */
    private boolean writesResults = true;

    public JsonFile(TextOutput out) {
        this.out = out;
    }

    @Override
    public void planLoaded(Supplier<PlanSignature> signature) {
        plan = signature.get();
    }

    @Override
    public void begin(RunInfo run) {
        Map<String, @Nullable Object> json = JsonCodec.of(run);
        if (plan != null) {
            json.put(PlanSignatureCodec.KEY, PlanSignatureCodec.encode(plan));
        }
        out.prepend(JsonObject.write(json) + "\n");
    }

    @Override
    public void resume(KeptResults kept) {
        out.replaceLines(kept.jsonLines());
        lastTestIndex = kept.lastTestIndex();
        writesResults = !out.isRegularFile();
    }

    /** Encodes {@code result} as one line, without a line feed. */
    public static String formatLine(Result result) {
        return JsonObject.write(JsonCodec.of(result));
    }

    static String formatLine(long testIndex, Result result) {
        Map<String, @Nullable Object> json = JsonCodec.of(result);
        json.put(TEST_INDEX, testIndex);
        return JsonObject.write(json);
    }

    /** @throws InputException if {@code line} is not a valid result */
    public static Result parse(String line) {
        return JsonCodec.decodeResult(JsonObject.read(line));
    }

    @Override
    public void draft(Result result) {
        out.writeDraft(() -> formatLine(result) + "\n");
    }

    /** A regular file gets the result now, so that a killed run keeps it, and is sorted when it is closed. */
    @Override
    public void commit(long testIndex, Result result) {
        if (out.isRegularFile()) {
            writesResults = false;
            needsSort |= testIndex < lastTestIndex;
            lastTestIndex = testIndex;
            out.write(formatLine(testIndex, result) + "\n");
        } else {
            testIndexes.put(result, testIndex);
        }
    }

    @Override
    public void result(Result result) {
        if (writesResults) {
            Long testIndex = testIndexes.remove(result);
            out.write((testIndex == null ? formatLine(result) : formatLine(testIndex, result)) + "\n");
        }
    }

    @Override
    public void testEnded() {
        out.replaceDrafts();
    }

    @Override
    public void close() {
        try (out) {
            if (needsSort) {
                out.retainLines(JsonFile::getSortKey);
            }
        }
    }

    /** The run's line is first, and drafts, which have no index, are last. */
    private static long getSortKey(String line) {
        if (line.startsWith(Checkpoint.HEADER_PREFIX)) {
            return 0;
        }
        int start = line.lastIndexOf(TEST_INDEX_PREFIX);
        return start < 0
                ? Long.MAX_VALUE
                : 1 + Long.parseLong(line, start + TEST_INDEX_PREFIX.length(), line.length() - 1, 10);
    }
}
