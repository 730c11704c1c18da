package perftest.engine;

import org.jspecify.annotations.Nullable;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Throughput;
import perftest.transport.Link;
import perftest.transport.MessageHeader;
import perftest.workload.MessageKinds;

/** The responder's thread of one worker: it runs the loop, and replies to the initiator's queries. */
final class Responder implements WorkerRole {
    private static final int MAX_BURST = 4096;
    private static final Metric[] METRICS = Metric.values();

    private final Worker worker;
    private long peerSentCount;
    private boolean stopped;

    // A datagram query may be retransmitted. Reading the probes again would add their cost to the measurement.
    private long lastProbeQuery;
    private Metrics lastProbeMetrics = Metrics.NONE;

    Responder(Worker.Assignment assignment) {
        worker = new Worker(assignment, this::handleControlMessage);
    }

    @Override
    public Worker getWorker() {
        return worker;
    }

    @Override
    public Throughput readCounters() {
        return new Throughput(worker.loop.getProgress(), 0, 0, 0)
                .withMixedBytes(worker.loop.getReceivedMixedBytes())
                .withLostCount(worker.getRoundLostCount());
    }

    /** Runs until the initiator sends {@code STOP}. */
    void serve() {
        // Short bursts at first give the JIT the calls that it counts.
        for (int burst = 1; !stopped; burst = Math.min(MAX_BURST, burst + 1)) {
            worker.loop.run(burst);
            worker.waitContext.throwIfAborted();
        }
    }

    void verifyBuffers() {
        worker.loop.verifyFinalState(peerSentCount);
    }

    private void handleControlMessage(long header) {
        int kind = MessageHeader.kind(header);
        Worker.checkWordCount(header, 1);
        long sent = worker.link.readLong();
        worker.loop.catchUp(sent);
        // Read the clock first: a backlog behind a slow probe must not appear as a higher rate.
        long nowNs = worker.meter.readClock();
        if (sent > peerSentCount) {
            // Only the first query after the last message marks the end. Later ones wait for late datagrams.
            worker.meter.gaps.extendGapTo(nowNs);
            peerSentCount = sent;
        }
        switch (kind) {
            case MessageKinds.SYNC -> {
                sendReply(header, nowNs, null);
                worker.linkState.sampleIfDue(nowNs);
            }
            case MessageKinds.OPEN, MessageKinds.OPEN_TRIAL -> {
                if (kind == MessageKinds.OPEN_TRIAL) {
                    worker.loop.restartSizes(sent);
                }
                worker.loop.expireBefore(peerSentCount);
                worker.restartLostCount();
                worker.meter.gaps.restart();
                worker.meter.transits.restart();
                sendReply(header, nowNs, readProbesOnce(header));
            }
            case MessageKinds.CLOSE -> sendReply(header, nowNs, readProbesOnce(header));
            case MessageKinds.STOP -> stopped = true;
            default -> throw MessageHeader.newInvalidMessageFailure(header);
        }
    }

    private Metrics readProbesOnce(long query) {
        if (query != lastProbeQuery) {
            int kind = MessageHeader.kind(query);
            lastProbeMetrics = kind == MessageKinds.CLOSE
                    ? worker.probes.end()
                    : worker.probes.open(kind == MessageKinds.OPEN_TRIAL);
            lastProbeQuery = query;
        }
        return lastProbeMetrics;
    }

    private void sendReply(long query, long nowNs, @Nullable Metrics metrics) {
        Link link = worker.link;
        int metricCount = metrics == null ? 0 : METRICS.length;
        worker.beginControlMessage(
                metrics == null ? MessageKinds.CONFIRM : MessageKinds.COUNTERS,
                MessageHeader.tag(query),
                MessageKinds.COUNT_WORDS + metricCount);
        link.writeLong(nowNs);
        link.writeLong(worker.loop.getDeliveredCount(peerSentCount));
        link.writeLong(worker.loop.getReorderedCount());
        link.writeLong(worker.loop.getDuplicateCount());
        link.writeLong(Math.round(worker.loop.getReceivedMixedBytes()));
        for (int i = 0; metrics != null && i < metricCount; i++) {
            link.writeLong(metrics.get(METRICS[i]));
        }
        link.flush();
    }
}
