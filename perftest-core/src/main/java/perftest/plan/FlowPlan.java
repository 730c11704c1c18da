package perftest.plan;

import java.util.Map;
import perftest.measure.FlowTraits;
import perftest.spec.Action;
import perftest.spec.Column;
import perftest.spec.LatencyKind;
import perftest.spec.Role;
import perftest.spec.Side;
import perftest.spec.SizeMix;
import perftest.spec.SocketOptions;
import perftest.spec.TestType;
import perftest.spec.TrafficPattern;

/**
 * Traffic that one end initiates on dedicated connections, with every option resolved. It produces one result.
 *
 * @param name the suffix of its result's name, such as {@code /reverse} or {@code /load}; often empty
 * @param hasLoad whether {@code --load} runs concurrently with it
 * @param pattern requests with several outstanding are a stream, since no single one is timed
 * @param sleeps whether its threads block while they wait
 */
public record FlowPlan(
        String name,
        boolean isLoad,
        boolean hasLoad,
        Side initiator,
        TestType test,
        TrafficPattern pattern,
        LatencyKind latencyKind,
        int window,
        int threads,
        Schedule schedule,
        SizeModel sizes,
        ConnectionMode connections,
        BufferPlan buffers,
        MessageSemantics semantics,
        TransportType transport,
        Map<String, String> transportOptions,

        SocketOptions socket,
        boolean sleeps,
        TestDuration duration,
        ReportPlan report)
        implements FlowTraits {
    @Override
    public long countedBytes() {
        return sizes.countedBytes();
    }

    @Override
    public double percentileRank() {
        return report.percentile();
    }

    /** Returns the column by which trials are compared. */
    public Column getTrialMetric() {
        if (latencyKind == LatencyKind.HALF_RTT || latencyKind == LatencyKind.RTT) {
            return Column.MEAN_US;
        }
        return sizes.request().size() == 0 || action().isAtomic() ? Column.RATE_MSG_S : Column.BANDWIDTH_MIB_S;
    }

    public Action action() {
        return test.action();
    }

    public String transportName() {
        return transport.name();
    }

    public Role getRole(Side side) {
        return side == initiator ? Role.INITIATOR : Role.RESPONDER;
    }

    public boolean isMultiplexed() {
        return connections instanceof ConnectionMode.Multiplexed;
    }

    /** Whether each iteration runs through TLS, the JDK's sockets or a plug-in, which take longer to compile. */
    public boolean usesLibraryCode() {
        return socket.tls() != null || action() == Action.CONNECT || transport.isPlugin();
    }

    /** Whether the payload has its own connections, so that each thread's link carries only control messages. */
    public boolean hasDataConnections() {
        return !(connections instanceof ConnectionMode.PerThread);
    }

    /** Returns the socket count of each end, including those for control messages. */
    public int getSocketCount() {
        return threads + (hasDataConnections() ? connections.count() : 0);
    }

    public boolean isLossy() {
        return transport.isLossy();
    }

    public boolean isPaced() {
        return !(schedule instanceof Schedule.Unpaced);
    }

    public boolean isPacedStream() {
        return isPaced() && pattern == TrafficPattern.STREAM;
    }

    /** Whether it sends requests on a schedule, and measures each from its scheduled send time. */
    public boolean schedulesRequests() {
        return isPaced() && pattern != TrafficPattern.STREAM;
    }

    public boolean searchesRate() {
        return schedule instanceof Schedule.MaxRate;
    }

    /** Whether it is reliable, and each thread can have several messages in flight. */
    public boolean keepsPathFull() {
        return !isLossy()
                && action() != Action.CONNECT
                && (pattern == TrafficPattern.STREAM || isMultiplexed() || isPaced());
    }

    /** Converts iterations per second to payload bits per second. */
    public double toBitrate(double iterationRate) {
        return iterationRate * sizes.getMeanCountedBytes() * Byte.SIZE;
    }

    /** Returns the end whose TCP state describes the flow. */
    public Side getSender() {
        return sendsPayload(Role.INITIATOR) ? initiator : initiator.peer();
    }

    /** Whether payload travels from the end with this role to its peer. */
    public boolean sendsPayload(Role role) {
        return pattern == TrafficPattern.PING_PONG
                || role == (action() == Action.GET ? Role.RESPONDER : Role.INITIATOR);
    }

    /** Whether a buffer outside host memory may need a staging copy in it. */
    public boolean mayStageBuffers() {
        return buffers.hasPluginMemory()
                || (hasDataConnections() && !buffers.getMemory(true).isHost());
    }

    /**
     * Returns the least memory that the rotating buffers of one thread and direction need, as a double since it can
     * overflow a long. Connections that share their send buffers keep a whole block of a size mix.
     */
    public double getRotatedBytes() {
        SizeMix mix = sizes.mix();
        double blockBytes =
                mix != null && hasDataConnections() ? mix.getBlockLength() * sizes.getMeanCountedBytes() : 0;
        return Math.max(blockBytes, (double) buffers.count() * sizes.getMaxBufferBytes());
    }

    /** Returns 2 if latency is half a round trip, and otherwise 1. */
    @Override
    public int messagesPerIteration() {
        return latencyKind == LatencyKind.HALF_RTT ? 2 : 1;
    }
}
