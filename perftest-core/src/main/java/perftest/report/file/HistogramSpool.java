package perftest.report.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.io.ScratchFile;
import perftest.io.TextOutput;
import perftest.measure.SparseHistogram;
import perftest.result.IntervalReport;
import perftest.result.Trial;

/**
 * Holds the intervals of each trial in a temporary file, until a result shows which trials were kept. Memory
 * does not grow with the number of intervals.
 */
final class HistogramSpool implements AutoCloseable {
    /** A record starts with its trial's first offset, its start and end in the trial, its unit, and its histogram's length. */
    private static final int HEADER_BYTES = 3 * Long.BYTES + 2 * Integer.BYTES;

    private record TrialKey(String resultName, long startEpochMs) {}

    /** The part of the file that holds a trial's records, among those of concurrent flows. */
    record TrialRange(long startEpochMs, long startOffset, long endOffset, long sampleCount) {}

    interface IntervalConsumer {
        void accept(long startNs, long endNs, int unitsPerNs, SparseHistogram histogram);
    }

    private final Map<TrialKey, TrialRange> ranges = new HashMap<>();
    private final TextOutput log;
    private @Nullable ScratchFile file;

    /** @param log the temporary file is beside it */
    HistogramSpool(TextOutput log) {
        this.log = log;
    }

    void add(String resultName, IntervalReport interval) throws IOException {
        ScratchFile records = openFile();
        TrialKey key = new TrialKey(resultName, interval.trialStartEpochMs());
        TrialRange empty = new TrialRange(key.startEpochMs, records.getSize(), records.getSize(), 0);
        TrialRange range = interval.isFirstOfTrial() ? empty : ranges.getOrDefault(key, empty);
        byte[] bytes = interval.samples().histogram().toBytes();
        records.write(ByteBuffer.allocate(HEADER_BYTES + bytes.length)
                .putLong(range.startOffset)
                .putLong(interval.startNs())
                .putLong(interval.endNs())
                .putInt(interval.unitsPerNs())
                .putInt(bytes.length)
                .put(bytes)
                .array());

        ranges.put(
                key,
                new TrialRange(
                        key.startEpochMs,
                        range.startOffset,
                        records.getSize(),
                        range.sampleCount + interval.samples().histogram().getTotalCount()));
    }

    void discardTrial(String resultName, long startEpochMs) {
        ranges.remove(new TrialKey(resultName, startEpochMs));
    }

    /** Removes and returns the ranges of those {@code trials} that have intervals. */
    List<TrialRange> takeRanges(String resultName, List<Trial> trials) {
        List<TrialRange> taken = new ArrayList<>();
        for (Trial trial : trials) {
            TrialRange range = ranges.remove(new TrialKey(resultName, trial.startEpochMs()));
            if (range != null) {
                taken.add(range);
            }
        }
        return taken;
    }

    /** Returns the earliest start of the trials that have not been taken, or {@code limitEpochMs} if that is earlier. */
    long getMinStartEpochMs(long limitEpochMs) {
        return ranges.keySet().stream().mapToLong(TrialKey::startEpochMs).reduce(limitEpochMs, Math::min);
    }

    void forEachInterval(TrialRange range, IntervalConsumer consumer) throws IOException {
        ScratchFile records = openFile();
        for (long offset = range.startOffset; offset < range.endOffset; ) {
            ByteBuffer header = ByteBuffer.wrap(records.read(offset, HEADER_BYTES));
            boolean isInTrial = header.getLong() == range.startOffset;
            long startNs = header.getLong();
            long endNs = header.getLong();
            int unitsPerNs = header.getInt();
            int length = header.getInt();
            if (isInTrial) {
                consumer.accept(
                        startNs,
                        endNs,
                        unitsPerNs,
                        SparseHistogram.fromBytes(records.read(offset + HEADER_BYTES, length)));
            }
            offset += HEADER_BYTES + length;
        }
    }

    private ScratchFile openFile() throws IOException {
        if (file == null) {
            file = log.createScratchFile();
        }
        return file;
    }

    /** Discards all intervals. */
    @Override
    public void close() {
        ranges.clear();
        CloseHelper.close(file);
    }
}
