package perftest.analysis;

import org.jspecify.annotations.Nullable;
import perftest.engine.LinkColumns;
import perftest.measure.DeliveryCounts;
import perftest.measure.Measurement;
import perftest.measure.Metric;
import perftest.measure.MetricUnit;
import perftest.measure.Metrics;
import perftest.plan.FlowPlan;
import perftest.plan.Schedule;
import perftest.text.Bitrates;
import perftest.text.Decimals;
import perftest.text.Names;
import perftest.text.Units;

/** Derives a stream's {@link Bottleneck} from kernel counters and wait times.  */
final class BottleneckRules {
    /** The kernel's times are in ticks of up to 10 ms, and its states are sampled every 50 ms. */
    private static final long MIN_WINDOW_NS = 100 * Units.MILLISECOND_NS;

    // Fractions of the measurement window. Between two opposite thresholds, no bottleneck is reported.
    private static final double MAX_BUSY_WAIT_FRACTION = 0.1;
    private static final double MIN_IDLE_WAIT_FRACTION = 0.25;
    private static final double MIN_LIMITED_FRACTION = 0.4;
    private static final double MAX_UNLIMITED_FRACTION = 0.1;

    // Queueing delay, as a fraction of the minimum RTT.
    private static final double FULL_QUEUE_RATIO = 0.3;
    private static final double EMPTY_QUEUE_RATIO = 0.15;

    // The hosts add delay of their own, and up to 1.6 ms were seen while they recovered from losses.
    private static final double QUEUE_FLOOR_US = 500;
    private static final double LOSSLESS_QUEUE_FLOOR_US = 200;
    private static final double LOSSY_QUEUE_FLOOR_US = 2000;
    private static final double MAX_LOSSLESS_RATIO = 0.0005;

    /** A fraction of the rate that the window allows. BBR paces its data to fit a window, so the kernel seldom counts it as window-limited. */
    private static final double FULL_WINDOW_UTILIZATION = 0.85;

    /** BBR maintains its rate below this loss ratio; other algorithms halve their window at each loss. */
    private static final double BBR_LOSS_TOLERANCE = 0.15;

    private static final double LOSS_THRESHOLD = 0.005;
    private static final double PACED_LOSS_THRESHOLD = 0.001;
    private static final double MIN_REACHED_RATE_FRACTION = 0.99;

    /** An unpaced stream with this loss ratio has exceeded the path's capacity. */
    private static final double OVERLOAD_LOSS_THRESHOLD = 0.3;

    private final FlowPlan flow;
    private final Measurement measurement;
    private final BufferAdvice advice;
    private final Metrics sender;
    private final Metrics receiver;
    private final String senderName;
    private final String receiverName;
    private final boolean isBbr;
    private final double senderNs;
    private final double senderWaitFraction;
    private final double receiverWaitFraction;
    private final String bitrateText;

    BottleneckRules(FlowPlan flow, Measurement measurement, Conditions conditions) {
        this.flow = flow;
        this.measurement = measurement;
        advice = new BufferAdvice(flow, conditions);
        sender = measurement.metrics().of(flow.getSender());
        receiver = measurement.metrics().of(flow.getSender().peer());
        senderName = Names.of(flow.getSender());
        receiverName = Names.of(flow.getSender().peer());
        isBbr = conditions.usesBbr(flow.getSender());
        senderNs = measurement.getThreadNs(flow, flow.getSender());
        senderWaitFraction = sender.get(Metric.WAITED_NS) / senderNs;
        receiverWaitFraction = receiver.get(Metric.WAITED_NS)
                / measurement.getThreadNs(flow, flow.getSender().peer());
        bitrateText = Bitrates.format(measurement.total().getBytesPerSecond(flow.countedBytes()) * Byte.SIZE);
    }

    @Nullable
    Bottleneck findBottleneck() {
        if (measurement.total().elapsedNs() < MIN_WINDOW_NS) {
            return null;
        }
        DeliveryCounts delivery = measurement.delivery();
        double loss = delivery.getLossRatio();
        if (loss >= (flow.isPaced() ? PACED_LOSS_THRESHOLD : LOSS_THRESHOLD)) {
            return findDatagramLossBottleneck(loss);
        }
        if (flow.isPaced()
                && measurement.total().getRatePerSecond()
                        >= MIN_REACHED_RATE_FRACTION * flow.schedule().rate()) {
            return new Bottleneck(
                    Bottleneck.Cause.PACING,
                    "the stream reached the requested "
                            + Bitrates.format(flow.toBitrate(flow.schedule().rate()))
                            + "; raise "
                            + (flow.schedule() instanceof Schedule.FixedRate fixed && !fixed.isBitrate()
                                    ? "--rate"
                                    : "--bitrate")
                            + " to find the limit");
        } else if (Math.min(senderWaitFraction, receiverWaitFraction) < MAX_BUSY_WAIT_FRACTION) {
            return findCpuBottleneck();
        } else if (Math.min(senderWaitFraction, receiverWaitFraction) < MIN_IDLE_WAIT_FRACTION) {
            return null;
        }
        return flow.isLossy() ? findDatagramQueueBottleneck() : sender.has(Metric.BUSY_US) ? findTcpBottleneck() : null;
    }

    /** If neither end waits, the time limited by the receive window identifies the slower one. */
    private @Nullable Bottleneck findCpuBottleneck() {
        double windowLimited = getSenderTimeFraction(Metric.RECEIVE_WINDOW_LIMITED_US);
        if (receiverWaitFraction < MAX_BUSY_WAIT_FRACTION
                && (senderWaitFraction >= MIN_IDLE_WAIT_FRACTION || windowLimited >= MIN_LIMITED_FRACTION)) {
            return createReceiverCpuBottleneck("");
        } else if (sender.has(Metric.RTT_US) && hasQueue(QUEUE_FLOOR_US)) {
            // A standing queue means that the bottleneck is downstream of the sender.
            return null;
        } else if (senderWaitFraction < MAX_BUSY_WAIT_FRACTION
                && (receiverWaitFraction >= MIN_IDLE_WAIT_FRACTION || windowLimited < MAX_UNLIMITED_FRACTION)) {
            return new Bottleneck(
                    Bottleneck.Cause.SENDER_CPU,
                    "the " + senderName + " was busy sending for " + formatPercent(1 - senderWaitFraction)
                            + " of the time, at " + bitrateText + "; raise -s, or use more cores with -T");
        }
        return null;
    }

    private boolean hasQueue(double floorUs) {
        double minRttUs = (double) sender.get(Metric.MIN_RTT_US);
        return sender.getMean(Metric.RTT_US) - minRttUs >= Math.max(floorUs, FULL_QUEUE_RATIO * minRttUs);
    }

    private Bottleneck createReceiverCpuBottleneck(String dropsText) {
        return new Bottleneck(
                Bottleneck.Cause.RECEIVER_CPU,
                "the " + receiverName + " was busy receiving for " + formatPercent(1 - receiverWaitFraction)
                        + " of the time, at "
                        + bitrateText + dropsText + "; pin it to an idle core, or use more cores with -T"
                        + (dropsText.isEmpty() || !advice.isReceiveBufferAtMax()
                                ? ""
                                : ", or " + advice.getUdpReceiveRemedy()));
    }

    private @Nullable Bottleneck findTcpBottleneck() {
        double rttUs = sender.getMean(Metric.RTT_US);
        double minRttUs = (double) sender.get(Metric.MIN_RTT_US);
        double queueUs = rttUs - minRttUs;
        double retransmitRatio = sender.getRatio(Metric.RETRANSMITTED_BYTES, Metric.SENT_BYTES);
        double windowLimited = getSenderTimeFraction(Metric.RECEIVE_WINDOW_LIMITED_US);
        // The kernel's counter omits the time that a sender blocks on a full buffer.
        double bufferLimited = Math.max(
                getSenderTimeFraction(Metric.SEND_BUFFER_LIMITED_US),
                sender.has(Metric.SEND_BUFFER_FULL) ? sender.getMean(Metric.SEND_BUFFER_FULL) : 0);
        double windowBytes = sender.getMean(Metric.RECEIVE_WINDOW_BYTES);
        double windowBitrate = windowBytes * flow.connections().count() * Byte.SIZE * 1e6 / rttUs;
        boolean hasApplicationWindow =
                flow.semantics().maxUnacknowledged() > 0 || flow.action().fetches();
        boolean hasQueue =
                hasQueue(retransmitRatio < MAX_LOSSLESS_RATIO ? LOSSLESS_QUEUE_FLOOR_US : LOSSY_QUEUE_FLOOR_US);
        boolean windowIsFull = windowLimited >= MIN_LIMITED_FRACTION
                || measurement.total().getBytesPerSecond(flow.countedBytes()) * Byte.SIZE
                        >= FULL_WINDOW_UTILIZATION * windowBitrate;
        // A window that fills a deep queue is large enough. A smaller delay may be jitter or cross traffic.
        if (hasQueue
                && (windowIsFull || bufferLimited >= MIN_LIMITED_FRACTION || hasApplicationWindow)
                && queueUs < minRttUs) {
            return null;
        } else if (hasQueue && getSenderTimeFraction(Metric.BUSY_US) >= 1 - MAX_UNLIMITED_FRACTION) {
            return new Bottleneck(
                    Bottleneck.Cause.PATH,
                    "the path is saturated at " + bitrateText + ", and queueing raises the RTT from "
                            + Units.formatMicros(minRttUs) + " to " + Units.formatMicros(rttUs)
                            + "; use a faster path, or reduce other traffic on it");
        } else if (windowIsFull) {
            return new Bottleneck(
                    Bottleneck.Cause.RECEIVE_WINDOW,
                    "the receiver's window "
                            + (windowBytes > 0
                                    ? "of " + Units.formatSize(windowBytes) + " allows "
                                            + Bitrates.format(windowBitrate)
                                    : "was full for " + formatPercent(windowLimited) + " of the time")
                            + " at " + Units.formatMicros(rttUs) + "; " + advice.getTcpReceiveRemedy());
        } else if (bufferLimited >= MIN_LIMITED_FRACTION) {
            return new Bottleneck(
                    Bottleneck.Cause.SEND_BUFFER,
                    "the send buffer was full of unacknowledged data for " + formatPercent(bufferLimited)
                            + " of the time, which allows " + bitrateText + " at " + Units.formatMicros(rttUs)
                            + "; " + advice.getTcpSendRemedy());
        } else if (hasApplicationWindow
                || windowLimited + bufferLimited >= MAX_UNLIMITED_FRACTION
                || !(sender.getMean(Metric.HAS_UNSENT) >= MIN_LIMITED_FRACTION)) {
            return null;
        } else if (isBbr && retransmitRatio < MAX_LOSSLESS_RATIO) {
            return new Bottleneck(
                    Bottleneck.Cause.PATH,
                    "BBR paced the stream to the path's " + bitrateText
                            + ", with no buffer or CPU limit; use a faster path, or reduce other traffic on it");
        } else if (retransmitRatio > (isBbr ? BBR_LOSS_TOLERANCE : 0)
                && queueUs < Math.max(QUEUE_FLOOR_US, EMPTY_QUEUE_RATIO * minRttUs)) {
            return new Bottleneck(
                    Bottleneck.Cause.LOSS,
                    formatPercent(retransmitRatio)
                            + " of the data was retransmitted with no queueing delay, which limited the congestion window to "
                            + Units.formatSize(sender.getMean(Metric.CWND_BYTES)) + " at " + Units.formatMicros(rttUs)
                            + "; check for a faulty link, a policer or a shallow buffer"
                            + (isBbr ? "" : ", or try --congestion bbr"));
        }
        return null;
    }

    private @Nullable Bottleneck findDatagramLossBottleneck(double loss) {
        double dropped = LinkColumns.getReceiverDrops(flow, measurement)
                / measurement.delivery().sent();
        if (dropped >= loss / 2) {
            return receiverWaitFraction < MIN_IDLE_WAIT_FRACTION
                    ? createReceiverCpuBottleneck(", and its socket dropped " + formatPercent(dropped))
                    : new Bottleneck(
                            Bottleneck.Cause.RECEIVE_BUFFER,
                            "the " + receiverName + "'s socket dropped " + formatPercent(dropped)
                                    + " of the datagrams, which the path had delivered; "
                                    + advice.getUdpReceiveRemedy());
        } else if (Double.isNaN(dropped) || sender.get(Metric.SOCKET_ERRORS) > 0) {
            return null;
        } else if (hasQueueGrown()
                || (!flow.isPaced()
                        && flow.semantics().maxUnacknowledged() == 0
                        && loss - dropped >= OVERLOAD_LOSS_THRESHOLD)) {
            return new Bottleneck(
                    Bottleneck.Cause.PATH,
                    "the path delivered " + bitrateText + " and dropped the other " + formatPercent(loss - dropped)
                            + "; set --bitrate below that rate");
        }
        boolean isOnlyFlow = !flow.isLoad() && !flow.hasLoad();
        return flow.isPaced() && isOnlyFlow
                ? new Bottleneck(
                        Bottleneck.Cause.LOSS,
                        "the path lost " + formatPercent(loss - dropped)
                                + " with no increase in queueing delay; check for a faulty link, a policer or cross traffic")
                : null;
    }

    private @Nullable Bottleneck findDatagramQueueBottleneck() {
        return hasQueueGrown()
                ? new Bottleneck(
                        Bottleneck.Cause.PATH,
                        "the path delivered " + bitrateText + " while its queueing delay grew by "
                                + Units.formatMicros(receiver.get(Metric.DELAY_GROWTH_NS, MetricUnit.MICROSECONDS))
                                + "; set --bitrate below that rate")
                : null;
    }

    private boolean hasQueueGrown() {
        return receiver.get(Metric.DELAY_GROWTH_NS, MetricUnit.MICROSECONDS)
                >= Math.max(
                        QUEUE_FLOOR_US,
                        4 * receiver.getMean(Metric.JITTER_NS, Metric.JITTER_SAMPLES, MetricUnit.MICROSECONDS));
    }

    /** Returns {@code duration} as a fraction of the sender's time, or NaN if the kernel does not count it. */
    private double getSenderTimeFraction(Metric duration) {
        return sender.get(duration, MetricUnit.NANOSECONDS) / senderNs;
    }

    private static String formatPercent(double fraction) {
        return Decimals.formatSignificant(100 * Math.min(1, fraction), 2) + "%";
    }
}
