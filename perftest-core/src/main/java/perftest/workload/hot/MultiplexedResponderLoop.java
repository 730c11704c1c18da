package perftest.workload.hot;

import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.function.ObjLongConsumer;
import perftest.measure.Metric;
import perftest.measure.Probe;
import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.Connections;
import perftest.transport.hot.BufferedLink;
import perftest.workload.LoopSetup;

/** Receives on many connections, replies if the test has replies, and counts the messages of each connection. */
final class MultiplexedResponderLoop extends MultiplexedLoop {
    private final long[] messageCounts;

    MultiplexedResponderLoop(LoopSetup setup, BufferedLink link, Connections connections) {
        super(setup, link, connections);
        messageCounts = new long[connections.getCount()];
    }

    @Override
    public void run(int count) {
        controlReceived = false;
        for (long endCount = frames.received + count; frames.received < endCount && !controlReceived; ) {
            await();
        }
    }

    @Override
    void onMessages(int connection, int messageCount) {
        messageCounts[connection] += messageCount;
        if (JitConstants.HAS_REPLIES) {
            send(connection, messageCount);
        }
    }

    @Override
    public Probe createProbe() {
        return new Probe() {
            @Override
            public void open(ObjLongConsumer<Metric> sink, boolean measured) {
                Arrays.fill(messageCounts, 0);
                sink.accept(Metric.CONNECTION_MESSAGES, 0);
            }

            @Override
            public void read(ObjLongConsumer<Metric> sink) {
                LongSummaryStatistics statistics = Arrays.stream(messageCounts).summaryStatistics();
                sink.accept(Metric.CONNECTION_MESSAGES, statistics.getSum());
                sink.accept(Metric.CONNECTION_MIN_MESSAGES, statistics.getMin());
                sink.accept(Metric.CONNECTION_MAX_MESSAGES, statistics.getMax());
            }
        };
    }
}
