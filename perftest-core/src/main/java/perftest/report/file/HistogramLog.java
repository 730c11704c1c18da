package perftest.report.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.jspecify.annotations.Nullable;
import perftest.io.TextOutput;
import perftest.measure.Samples;
import perftest.plan.PlannedTest;
import perftest.report.KeptResults;
import perftest.report.Report;
import perftest.result.IntervalReport;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.text.Decimals;

/**
 * {@code --hlog}: a histogram for each interval of a result's trials, tagged with its name. A result whose intervals
 * this report did not receive, such as a saved one, gets a single histogram.
 */
public final class HistogramLog implements Report {
    private static final double NS_PER_US = 1000;

    private final TextOutput out;
    private final RetainedHistograms retained;
    private final HistogramSpool spool;

    private final Histogram intervalHistogram = new Histogram(Samples.SIGNIFICANT_DIGITS);
    private final ByteArrayOutputStream writerBytes = new ByteArrayOutputStream();
    private final HistogramLogWriter writer = new HistogramLogWriter(new PrintStream(writerBytes, true, UTF_8));

    /** The results that this run has measured and not yet reported. */
    private final Set<Result> newResults = Collections.newSetFromMap(new IdentityHashMap<>());

    private String testName = "";
    private long runStartEpochMs;
    /** The log's start time; null until the first result. */
    private @Nullable Long originEpochMs;
    /** The end of the latest result that has a single histogram. */
    private double endSeconds;

    private @Nullable IOException spoolError;

    public HistogramLog(TextOutput out) {
        this.out = out;
        spool = new HistogramSpool(out);
        retained = new RetainedHistograms(out);
    }

    @Override
    public void begin(RunInfo run) {
        runStartEpochMs = run.started().toEpochMilli();
    }

    @Override
    public void resume(KeptResults kept) {
        retained.retainTags(
                kept.testIndexByName().keySet().stream()
                        .map(HistogramLog::formatTag)
                        .collect(Collectors.toSet()),
                runStartEpochMs);
        retained.getOriginEpochMs().ifPresent(epochMs -> originEpochMs = epochMs);
    }

    /** The format allows no commas or spaces in a tag. */
    private static String formatTag(String title) {
        return title.replaceAll("[,\\p{Z}\\p{Cc}]", "_");
    }

    /** Creates the temporary file before the first measurement. */
    @Override
    public void passStarted(int trialNumber, long testCount) {
        onInterval(IntervalReport.WARM_UP);
        spool.discardTrial(testName, IntervalReport.WARM_UP.trialStartEpochMs());
    }

    @Override
    public void testStarted(PlannedTest test) {
        testName = test.name();
    }

    /** Does not encode the interval, since compiling the encoder would disturb the measurement. */
    @Override
    public void onInterval(IntervalReport interval) {
        if (spoolError != null) {
            return;
        }

        try {
            spool.add(testName + interval.nameSuffix(), interval);
        } catch (IOException e) {
            spoolError = e;
            spool.close();
        }
    }

    @Override
    public void save(long testIndex, Result result) {
        newResults.add(result);
    }

    @Override
    public void result(Result result) {
        boolean isKept = !newResults.remove(result);
        OptionalLong startEpochMs = parseStartEpochMs(result);
        long originMs = originEpochMs != null
                ? originEpochMs
                : writeHeader(spool.getMinStartEpochMs(startEpochMs.orElse(Long.MAX_VALUE)));
        if (result.histogram().isEmpty()) {
            return;
        }
        Histogram total = Samples.decode(result.histogram());
        String tag = formatTag(result.getTitle());
        if (retained.consumeRetainedSamples(tag, total.getTotalCount(), isKept)) {
            return;
        }
        List<HistogramSpool.TrialRange> trials = spool.takeRanges(result.name(), result.trials());
        if (!trials.isEmpty()
                && trials.stream()
                                .mapToLong(HistogramSpool.TrialRange::sampleCount)
                                .sum()
                        == total.getTotalCount()) {
            trials.forEach(trial -> writeTrial(tag, trial, (trial.startEpochMs() - originMs) / 1e3));
        } else {
            // HdrHistogram's reader skips an interval that starts before the log.
            double startSeconds = startEpochMs.orElse(Long.MIN_VALUE) >= originMs
                    ? (startEpochMs.getAsLong() - originMs) / 1e3
                    : endSeconds;
            endSeconds = startSeconds + result.number(Column.ELAPSED_S);
            writeLine(tag, startSeconds, encodeFields(total, result.number(Column.ELAPSED_S)));
        }
    }

    /** Returns empty if {@code result} has no valid start time. */
    private static OptionalLong parseStartEpochMs(Result result) {
        try {
            return OptionalLong.of(Instant.parse(result.text(Column.STARTED_AT)).toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException absentOrInvalid) {
            return OptionalLong.empty();
        }
    }

    /** Returns the log's start time: {@code firstEpochMs}, or the run's start if that is {@link Long#MAX_VALUE}. */
    private long writeHeader(long firstEpochMs) {
        long originMs = firstEpochMs == Long.MAX_VALUE ? runStartEpochMs : firstEpochMs;
        originEpochMs = originMs;
        writer.outputComment("[Values are nanoseconds of the latency column; Interval_Max is in microseconds]");
        writer.outputLogFormatVersion();
        writer.outputStartTime(originMs);
        writer.outputBaseTime(originMs);
        writer.outputLegend();
        out.write(takeWriterText());
        return originMs;
    }

    private void writeTrial(String tag, HistogramSpool.TrialRange trial, double startSeconds) {
        try {
            spool.forEachInterval(trial, (startNs, endNs, unitsPerNs, histogram) -> {
                intervalHistogram.reset();
                histogram.recordNanos(intervalHistogram, unitsPerNs, Long.MAX_VALUE);
                writeLine(tag, startSeconds + startNs / 1e9, encodeFields(intervalHistogram, (endNs - startNs) / 1e9));
            });
        } catch (IOException e) {
            throw out.newWriteException("cannot read the temporary file of intervals: " + Failure.describe(e));
        }
    }

    private void writeLine(String tag, double startSeconds, String fields) {
        out.write("Tag=" + tag + "," + Decimals.formatFixed(startSeconds, 3) + fields);
    }

    /** Returns an interval's line from the comma after its start time, which depends on the log's start. */
    private String encodeFields(Histogram histogram, double lengthSeconds) {
        writer.outputIntervalHistogram(0, lengthSeconds, histogram, NS_PER_US);
        String line = takeWriterText();
        return line.substring(line.indexOf(','));
    }

    private String takeWriterText() {
        String text = writerBytes.toString(UTF_8);
        writerBytes.reset();
        return text;
    }

    @Override
    public void close() {
        spool.close();
        try (out) {
            retained.sortLines();
        }
        if (spoolError != null) {
            throw out.newWriteException(
                    "some tests have one histogram, because the temporary file of intervals failed: "
                            + Failure.describe(spoolError));
        }
    }
}
