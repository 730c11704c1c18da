package perftest.report.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.io.ScratchFile;
import perftest.io.TextOutput;
import perftest.measure.SampleChunk;
import perftest.measure.Samples;
import perftest.measure.TrialSamples;
import perftest.plan.PlannedTest;
import perftest.result.Result;
import perftest.result.Trial;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * {@code --samples}: a row for each latency sample of a result. A trial's samples wait in a scratch file until the result
 * says whether the trial was kept.
 */
public final class SampleFile extends LogFile {
    private static final String HEADER = "name,thread,start_ns,latency_ns";

    private final Consumer<String> warnings;
    private final Map<TrialKey, List<Extent>> extents = new HashMap<>();
    private @Nullable ScratchFile scratch;
    private String testName = "";
    private boolean isInterleaved;

    private record TrialKey(String resultName, long startEpochMs) {}

    /** The position of a chunk in the scratch file. */
    private record Extent(int threadIndex, long position, int length) {}

    /** @param warnings receives a line for each result that has samples without a row */
    public SampleFile(TextOutput out, Consumer<String> warnings) {
        super(out, HEADER);
        this.warnings = warnings;
    }

    @Override
    protected boolean hasLines(Result result) {
        return result.events().isEmpty();
    }

    @Override
    public boolean acceptsSamples() {
        return true;
    }

    @Override
    public void passStarted(int trialNumber, long testCount) {
        isInterleaved = trialNumber > 0;
    }

    @Override
    public void testStarted(PlannedTest test) {
        testName = test.name();
        if (!isInterleaved) {
            discardScratch();
        }
    }

    @Override
    public void onSamples(TrialSamples samples) {
        SampleChunk chunk = samples.chunk();
        byte[] bytes = new byte[chunk.values().limit()];
        chunk.values().get(0, bytes);
        try {
            scratch = scratch == null ? out.createScratchFile() : scratch;
            Extent extent = new Extent(chunk.threadIndex(), scratch.getSize(), bytes.length);
            scratch.write(bytes);
            extents.computeIfAbsent(
                            new TrialKey(testName + samples.nameSuffix(), samples.trialStartEpochMs()),
                            _ -> new ArrayList<>())
                    .add(extent);
        } catch (IOException e) {
            throw createScratchException(e);
        }
    }

    @Override
    public void save(long testIndex, Result result) {
        super.save(testIndex, result);
        String nameCell = formatName(result.name());
        long rowCount = 0;
        out.write("");
        for (Trial trial : result.trials()) {
            long offsetNs = (trial.startEpochMs() - result.trials().getFirst().startEpochMs()) * Units.MILLISECOND_NS;
            List<Extent> ofTrial = extents.remove(new TrialKey(result.name(), trial.startEpochMs()));
            for (Extent extent : ofTrial == null ? List.<Extent>of() : ofTrial) {
                out.write(formatRows(nameCell + "," + extent.threadIndex + ",", offsetNs, readExtent(extent)));
                rowCount += extent.length / SampleChunk.SAMPLE_BYTES;
            }
        }
        long sampleCount = result.histogram().isEmpty()
                ? 0
                : Samples.decode(result.histogram()).getTotalCount();
        if (rowCount < sampleCount) {
            warnings.accept(result.name() + ": --samples omits " + (sampleCount - rowCount) + " of " + sampleCount
                    + " samples; " + getOmissionCause(result));
        }
    }

    private static String getOmissionCause(Result result) {
        if (!result.events().isEmpty()) {
            return "--timeline records a device's commands";
        }
        return result.isPartial()
                ? "the test was interrupted"
                : "a trial's buffer holds only its first samples, so use more and shorter --trials";
    }

    private ByteBuffer readExtent(Extent extent) {
        try {
            return ByteBuffer.wrap(requireNonNull(scratch).read(extent.position, extent.length));
        } catch (IOException e) {
            throw createScratchException(e);
        }
    }

    private static String formatRows(String prefix, long offsetNs, ByteBuffer values) {
        StringBuilder rows = new StringBuilder();
        while (values.hasRemaining()) {
            rows.append(prefix).append(offsetNs + values.getLong()).append(',');
            rows.append(values.getLong()).append('\n');
        }
        return rows.toString();
    }

    private TextOutput.WriteException createScratchException(IOException cause) {
        return out.newWriteException("temporary file: " + Failure.describe(cause));
    }

    private void discardScratch() {
        CloseHelper.close(scratch);
        scratch = null;
        extents.clear();
    }

    @Override
    public void close() {
        discardScratch();
        super.close();
    }
}
