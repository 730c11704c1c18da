package perftest.report.file;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import perftest.io.AsyncOutputWriter;
import perftest.io.TextOutput;
import perftest.report.CsvFormatter;
import perftest.report.KeptResults;
import perftest.report.Report;
import perftest.result.Result;
import perftest.result.Status;

/**
 * A file whose lines are written during the tests, and cannot be rendered from their results. A resumed run therefore
 * retains the old lines of the kept tests, which it recognizes by name, and appends to them.
 */
public abstract class LogFile implements Report {
    private static final long UNKNOWN_INDEX = -1;

    protected final TextOutput out;
    private final String header;

    /** By the name as {@link #formatName} encodes it. Empty unless the run is resumed. */
    private final Map<String, Long> testIndexByName = new HashMap<>();

    private long lastKeptIndex = UNKNOWN_INDEX;
    private boolean needsSort;
    private long droppedLineCount;

    protected LogFile(TextOutput out, String header) {
        this.out = out;
        this.header = header;
        out.prepend(header + "\n");
    }

    /** Returns {@code name} as the lines have it. By default that is a CSV cell. */
    protected String formatName(String name) {
        return CsvFormatter.formatRow(List.of(CsvFormatter.escapeFormula(name))).stripTrailing();
    }

    /** Returns the encoded name in {@code line}. By default that is its first CSV cell. */
    protected String parseName(String line) {
        boolean isQuoted = false;
        int end = 0;
        for (; end < line.length() && (isQuoted || line.charAt(end) != ','); end++) {
            isQuoted ^= line.charAt(end) == '"';
        }
        return line.substring(0, end);
    }

    /** Queues {@code lines} without blocking. If the backlog is full they are dropped, and {@link #close} fails. */
    protected final void offerLines(String lines) {
        if (!out.offer(lines, AsyncOutputWriter.MAX_BACKLOG_BYTES)) {
            droppedLineCount += lines.lines().count();
        }
    }

    @Override
    public void resume(KeptResults kept) {
        kept.testIndexByName().forEach((name, index) -> testIndexByName.merge(formatName(name), index, Math::min));
        lastKeptIndex = kept.lastTestIndex();
        Set<String> missingNames = new LinkedHashSet<>();
        Set<Long> trialStarts = new HashSet<>();
        for (String json : kept.jsonLines()) {
            Result result = JsonFile.parse(json);
            result.trials().forEach(trial -> trialStarts.add(trial.startEpochMs()));
            if (result.status() == Status.OK && hasLines(result)) {
                missingNames.add(formatName(result.name()));
            }
        }
        out.retainLines(line -> {
            Optional<Long> testIndex =
                    findTestIndex(line).filter(_ -> !line.equals(header) && isOfTrial(line, trialStarts));
            testIndex.ifPresent(_ -> missingNames.remove(parseName(line)));
            return testIndex.orElse(UNKNOWN_INDEX);
        });
        if (!missingNames.isEmpty()) {
            kept.notices()
                    .accept(out.getName() + " has no lines for " + missingNames.size()
                            + " of the kept results, such as "
                            + missingNames.iterator().next() + "; the earlier run did not write them to this file");
        }
    }

    /** Returns whether this kind of file has lines for a measured {@code result}. */
    protected abstract boolean hasLines(Result result);

    /** Returns false if {@code line} shows that its trial did not start at one of {@code startEpochsMs}. */
    protected boolean isOfTrial(String line, Set<Long> startEpochsMs) {
        return true;
    }

    private Optional<Long> findTestIndex(String line) {
        return Optional.ofNullable(testIndexByName.get(parseName(line)));
    }

    @Override
    public void flush() {
        if (out.isRegularFile()) {
            out.flush();
        }
    }

    @Override
    public void save(long testIndex, Result result) {
        if (testIndex < lastKeptIndex) {
            needsSort = true;
            testIndexByName.putIfAbsent(formatName(result.name()), testIndex);
            testIndexByName.putIfAbsent(formatName(String.join("/", result.levels())), testIndex);
        }
    }

    /** Moves the lines of tests that were measured again to their position in the plan. */
    @Override
    public void close() {
        try (out) {
            if (needsSort) {
                out.retainLines(
                        line -> line.equals(header) ? 0 : findTestIndex(line).orElse(Long.MAX_VALUE));
            }
        }
        if (droppedLineCount > 0) {
            throw out.newWriteException("the reader was too slow; " + droppedLineCount + " rows were dropped");
        }
    }
}
