package perftest.session;

import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.spec.Failure;
import perftest.spec.Role;
import perftest.spec.Segments;
import perftest.spec.Side;
import perftest.spec.TrafficPattern;
import perftest.text.Bitrates;
import perftest.text.Units;
import perftest.workload.BufferSlots;

/** A server's lifetime, and its limits on a client's tests. */
public final class ServerOptions extends EndOptions {

    /** A latency test with replies of up to this size is a negligible load. */
    private static final long SMALL_REPLY_BYTES = 1500;

    /** Whether to keep serving after the first client. */
    public boolean keep;
    /** The maximum number of concurrent clients with {@link #keep}. */
    public int maxClients = 1;

    /** Whether {@link #keep} is allowed on a non-loopback address without a token. */
    public boolean open;

    public long maxSize = Segments.MAX_MESSAGE_BYTES;
    public int maxThreads = 256;
    public int maxConnections = 20_000;
    /**
     * The maximum test duration. 0 means an hour with {@link #keep} or if {@link #admitsAnyone}, otherwise no limit.
     */
    public long maxDurationNs;

    /** The maximum payload bitrate that tests may request from this end, in bits per second. */
    public double maxBitrate = Double.POSITIVE_INFINITY;

    /**
     * Returns the part of {@link #maxBitrate} that remains after {@code testPlan}, which a rate search may use.
     *
     * @param usedBitrate the bitrate of other clients' tests
     * @throws Failure if the test requests more than is available
     */
    double getSpareBitrate(TestPlan testPlan, double usedBitrate) {
        double requestedBitrate = getRequestedBitrate(testPlan);
        double spare = Double.isInfinite(maxBitrate) ? maxBitrate : maxBitrate - usedBitrate - requestedBitrate;
        if (spare < (testPlan.getPrimaryFlow().searchesRate() ? 1 : -1e-9 * maxBitrate)) {
            boolean hasBursts = testPlan.flows().stream()
                    .anyMatch(flow -> flow.schedule().arrivals().messagesPerBurst() > 1);
            throw new Failure((Double.isInfinite(requestedBitrate)
                            ? "sending at full speed"
                            : "sending " + Bitrates.format(requestedBitrate))
                    + " exceeds --max-bitrate " + Bitrates.format(maxBitrate)
                    + (usedBitrate > 0 ? ", of which other clients use " + Bitrates.format(usedBitrate) : "")
                    + "; pace what the server sends with --bitrate, or with --rate and -w 0"
                    + (hasBursts ? ", and lower --burst: one counts as if it were sent every second" : ""));
        }
        return spare;
    }

    private static double getRequestedBitrate(TestPlan testPlan) {
        return testPlan.flows().stream()
                .mapToDouble(ServerOptions::getRequestedBitrate)
                .sum();
    }

    private static double getRequestedBitrate(FlowPlan flow) {
        Role serverRole = flow.getRole(Side.SERVER);
        double bytes = flow.sendsPayload(serverRole) ? flow.sizes().getMeanMessageBytes(serverRole) : 0;
        boolean isSmallExchange = flow.pattern() != TrafficPattern.STREAM
                && flow.sizes().getShape(serverRole).messageBytes() <= SMALL_REPLY_BYTES
                && flow.connections().count() == 1;
        if (!flow.sendsPayload(serverRole) || flow.searchesRate() || (isSmallExchange && !flow.isPaced())) {
            return 0;
        }
        // Paced requests run faster than their rate during warm-up.
        boolean keepsRate = flow.isPacedStream()
                || isSmallExchange
                || (flow.isPaced() && !flow.duration().warmsUp());
        // A client can end a test after its first burst, so a burst counts as if it were sent every second.
        int messagesPerBurst = flow.schedule().arrivals().messagesPerBurst();
        double rate = Math.max(flow.schedule().rate(), (messagesPerBurst - 1.0) * flow.threads());
        return keepsRate ? rate * bytes * Byte.SIZE : Double.POSITIVE_INFINITY;
    }

    /** Returns whether other hosts can connect without a token. */
    public boolean admitsAnyone() {
        return token.isEmpty() && !getListenAddress(0).getAddress().isLoopbackAddress();
    }

    public long getMaxTestNs() {
        return maxDurationNs > 0 ? maxDurationNs : keep || admitsAnyone() ? 3600 * Units.SECOND_NS : Units.UNLIMITED;
    }

    /** @throws Failure naming the limit that the test exceeds */
    void checkLimits(TestPlan testPlan, long plannedNs) {
        long bufferBytes = testPlan.flows().stream()
                .flatMapToLong(flow -> LongStream.of(
                        flow.sizes().getMaxBufferBytes(),
                        Objects.requireNonNullElse(flow.socket().sendBuffer(), 0L),
                        Objects.requireNonNullElse(flow.socket().receiveBuffer(), 0L)))
                .max()
                .orElseThrow();
        long rotatedBytes = testPlan.flows().stream()
                .filter(flow -> flow.buffers().rotates() || (flow.sizes().mix() != null && flow.hasDataConnections()))
                .flatMap(flow -> Stream.of(Role.values()).map(sender -> BufferSlots.ofSender(flow, sender)))
                .mapToLong(BufferSlots::totalBytes)
                .max()
                .orElse(0);
        if (bufferBytes > maxSize) {
            throw new Failure("a buffer of " + bufferBytes + " bytes exceeds --max-size " + maxSize);
        } else if (rotatedBytes > maxSize && maxSize < Segments.MAX_MESSAGE_BYTES) {
            // The default is only the largest message, so the memory budget decides.
            throw new Failure("the buffers of -u or --size-mix total " + rotatedBytes
                    + " bytes, which exceeds --max-size " + maxSize);
        } else if (testPlan.getThreadCount() > maxThreads) {
            throw new Failure(testPlan.getThreadCount() + " threads exceed --max-threads " + maxThreads);
        } else if (testPlan.getConnectionCount() > maxConnections) {
            throw new Failure(
                    testPlan.getConnectionCount() + " connections exceed --max-connections " + maxConnections);
        } else if (plannedNs > getMaxTestNs()) {
            String test = plannedNs >= Units.UNLIMITED
                    ? "a test of unlimited duration"
                    : "a test of " + Units.formatDuration(plannedNs);
            throw new Failure(test + " exceeds --max-duration " + Units.formatDuration(getMaxTestNs())
                    + "; shorten it with --duration, or raise the server's limit");
        }
    }
}
