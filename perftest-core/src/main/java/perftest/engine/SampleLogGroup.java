package perftest.engine;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import perftest.measure.SampleChunk;
import perftest.plan.FlowPlan;
import perftest.plan.TestDuration;
import perftest.text.Units;
import perftest.workload.SampleLog;

/** The sample logs of a flow's initiators. They are read after a trial, so that neither a disk nor a peer delays it. */
final class SampleLogGroup {
    /** For all threads together. */
    private static final long MAX_BYTES = 256 * Units.MIB;

    /** Lower bounds on a sample's duration, with and without a system call. */
    private static final long MIN_SOCKET_SAMPLE_NS = 1000;

    private static final long MIN_MEMORY_SAMPLE_NS = 50;

    private final List<SampleLog> logs;

    private long originNs;

    /** @param logs one for each thread, or none */
    SampleLogGroup(List<SampleLog> logs) {

        this.logs = logs;
    }

    /** Returns one thread's capacity: the most samples that a trial can take, within {@code maxBytes} for all threads. */
    static int computeCapacity(FlowPlan flow, long maxBytes) {
        int maxCount = (int) (Math.min(maxBytes, MAX_BYTES) / SampleChunk.SAMPLE_BYTES / flow.threads());
        TestDuration duration = flow.duration();
        // A load lasts as long as its test, and a rate search retains one run while it logs the next.
        if (flow.isLoad() || flow.searchesRate()) {
            return maxCount;
        }
        // The margin covers a drain, a schedule's overrun, and the longer trials of a slow path, whose samples are
        // fewer.
        double trialNs = 2.0 * Math.max(duration.durationNs(), duration.minTrialNs()) + Units.MILLISECOND_NS;
        double count = trialNs / (flow.transport().isSocket() ? MIN_SOCKET_SAMPLE_NS : MIN_MEMORY_SAMPLE_NS);
        if (flow.isPaced() && !duration.isAutomatic()) {
            count = Math.min(
                    count, trialNs / Round.computePeriodNs(flow, flow.schedule().rate()) + 1);
        }
        if (duration.minTrialNs() == 0) {
            count = Math.min(count, (double) duration.iterations());
        }
        return Math.min((int) (count + flow.connections().count()), maxCount);
    }

    boolean isEmpty() {
        return logs.isEmpty();
    }

    void startTrial() {
        logs.forEach(SampleLog::discardRetained);
    }

    /** Makes the round that has just ended the trial's. */
    void retainRound() {
        logs.forEach(SampleLog::retainRound);
        originNs = logs.stream().mapToLong(SampleLog::getRetainedStartNs).min().orElse(0);
    }

    /** Returns the trial's next samples, or none once all have been read. */
    List<SampleChunk> readChunks() {
        List<SampleChunk> chunks = new ArrayList<>();
        for (int index = 0; index < logs.size() && chunks.size() < SampleChunk.MAX_CHUNKS_PER_READ; ) {
            ByteBuffer values = logs.get(index).readRetained(SampleChunk.MAX_SAMPLES, originNs);
            if (values.hasRemaining()) {
                chunks.add(new SampleChunk(index, values));
            } else {
                index++;
            }
        }
        return chunks;
    }
}
