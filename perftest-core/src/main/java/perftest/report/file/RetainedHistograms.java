package perftest.report.file;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import perftest.io.TextOutput;
import perftest.measure.Samples;
import perftest.spec.InputException;

/** The lines that a resumed run retains in its histogram log, since a saved result has no histograms of intervals. */
final class RetainedHistograms {
    private static final Pattern BASE_TIME = Pattern.compile("#\\[BaseTime: (\\d{1,12})\\.(\\d{3}) .*");
    private static final Pattern INTERVAL = Pattern.compile("Tag=([^,]*),.*,([^,]*)");
    private static final long KEEP = 0;
    private static final long DROP = -1;

    private final TextOutput out;

    /** The retained samples that no result has claimed yet. */
    private final Map<String, Long> sampleCountByTag = new HashMap<>();

    /** The position of each tag among the results, from 1. */
    private final Map<String, Long> positionByTag = new HashMap<>();

    private OptionalLong originEpochMs = OptionalLong.empty();
    private boolean needsSort;

    RetainedHistograms(TextOutput out) {
        this.out = out;
    }

    /** Removes the lines without one of {@code keptTags}, or all lines if the log is older than the run. */
    void retainTags(Set<String> keptTags, long runStartEpochMs) {
        out.retainLines(line -> scanLine(line, keptTags));
        if (sampleCountByTag.isEmpty() || originEpochMs.orElse(Long.MIN_VALUE) < runStartEpochMs) {
            originEpochMs = OptionalLong.empty();
            sampleCountByTag.clear();
            out.retainLines(_ -> DROP);
        }
    }

    private long scanLine(String line, Set<String> keptTags) {
        Matcher baseTime = BASE_TIME.matcher(line);
        if (baseTime.matches()) {
            originEpochMs = OptionalLong.of(Long.parseLong(baseTime.group(1) + baseTime.group(2)));
        }
        Matcher interval = INTERVAL.matcher(line);
        if (!interval.matches()) {
            return KEEP;
        } else if (!keptTags.contains(interval.group(1))) {
            return DROP;
        }
        try {
            sampleCountByTag.merge(
                    interval.group(1), Samples.decode(interval.group(2)).getTotalCount(), Long::sum);
            return KEEP;
        } catch (InputException damaged) {
            return DROP;
        }
    }

    /** Returns the start time in the retained header, or empty if the log has no header. */
    OptionalLong getOriginEpochMs() {
        return originEpochMs;
    }

    /**
     * Call for each result, in order. Returns whether the retained lines have all its samples. Otherwise the caller
     * appends its lines, and those that a killed run left incomplete are removed.
     *
     * @param isKept false for a result that this run measured, whose tag a kept one may have too
     */
    boolean consumeRetainedSamples(String tag, long sampleCount, boolean isKept) {
        if (originEpochMs.isEmpty()) {
            return false;
        }
        positionByTag.putIfAbsent(tag, positionByTag.size() + 1L);
        long retainedCount = isKept ? sampleCountByTag.getOrDefault(tag, 0L) : 0;
        if (retainedCount > 0 && retainedCount >= sampleCount) {
            sampleCountByTag.compute(tag, (_, _) -> retainedCount == sampleCount ? null : retainedCount - sampleCount);
            return true;
        } else if (retainedCount > 0) {
            sampleCountByTag.remove(tag);
            out.retainLines(line -> line.startsWith("Tag=" + tag + ",") ? DROP : KEEP);
        }
        needsSort |= !sampleCountByTag.isEmpty();
        return false;
    }

    /** Moves the lines that were appended after those of a later result to their position. */
    void sortLines() {
        if (needsSort) {
            out.retainLines(line -> {
                Matcher interval = INTERVAL.matcher(line);
                return interval.matches() ? positionByTag.getOrDefault(interval.group(1), Long.MAX_VALUE) : KEEP;
            });
        }
    }
}
