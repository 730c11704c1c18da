package perftest.analysis;

import perftest.measure.Fact;
import perftest.measure.Metric;
import perftest.plan.FlowPlan;
import perftest.spec.Side;
import perftest.text.Names;
import perftest.text.Units;

/**
 * The remedy for a socket buffer that limits a stream. An explicit size turns TCP's autotuning off and is capped for an
 * unprivileged process, so an option is advised only where it can set a larger buffer than the current one.
 */
record BufferAdvice(FlowPlan flow, Conditions conditions) {
    /** The smallest ratio of the settable size to the current size for which an option is advised. */
    private static final double MIN_GAIN = 1.5;

    String getTcpSendRemedy() {
        return getTcpRemedy(
                flow.getSender(),
                "--sndbuf",
                flow.socket().sendBuffer() != null,
                Metric.SNDBUF,
                Fact.MAX_SNDBUF,
                "wmem");
    }

    String getTcpReceiveRemedy() {
        return getTcpRemedy(
                flow.getSender().peer(),
                "--rcvbuf",
                flow.socket().receiveBuffer() != null,
                Metric.RCVBUF,
                Fact.MAX_RCVBUF,
                "rmem");
    }

    private String getTcpRemedy(Side side, String option, boolean isSet, Metric size, Fact maxFact, String sysctlName) {
        String location = " on the " + Names.of(side);
        boolean canGrow = canGrow(side, size, maxFact);
        if (isSet) {
            return canGrow
                    ? "raise " + option + ", or omit it to let the " + Names.of(side) + " autotune the buffer"
                    : "omit " + option + ", or raise both it and net.core." + sysctlName + "_max" + location;
        }
        return "raise net.ipv4.tcp_" + sysctlName + location
                + (canGrow ? ", or set " + option + " above " + formatSize(side, size) : "");
    }

    boolean isReceiveBufferAtMax() {
        return !canGrow(flow.getSender().peer(), Metric.RCVBUF, Fact.MAX_RCVBUF);
    }

    String getUdpReceiveRemedy() {
        Side receiver = flow.getSender().peer();
        if (!conditions.links().of(receiver).has(Metric.RCVBUF)) {
            return "enlarge its receive buffer";
        }
        String size = formatSize(receiver, Metric.RCVBUF);
        return isReceiveBufferAtMax()
                ? "raise net.core.rmem_max on the " + Names.of(receiver) + ", which limits its receive buffer of "
                        + size
                : "set --rcvbuf above " + size;
    }

    /** Returns false if the end has not reported both sizes. */
    private boolean canGrow(Side side, Metric size, Fact maxFact) {
        long bytes = conditions.links().of(side).get(size);
        String maxBytes = conditions.getFact(side, maxFact).orElse("");
        return bytes > 0 && maxBytes.matches("\\d{1,10}") && Long.parseLong(maxBytes) >= MIN_GAIN * bytes;
    }

    private String formatSize(Side side, Metric size) {
        return Units.formatSize((double) conditions.links().of(side).get(size));
    }
}
