package perftest.session;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import perftest.analysis.Conditions;
import perftest.measure.Fact;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.plan.FlowPlan;
import perftest.spec.Column;
import perftest.spec.MessageShape;
import perftest.spec.Role;
import perftest.spec.Side;
import perftest.text.Names;
import perftest.transport.Route;
import perftest.workload.FlowRoutes;

/** Merges both ends' reports of a flow into its {@link Conditions}. */
final class FlowConditions {
    private final FlowPlan flow;
    private final Map<Side, PeerReport.Flow> ends = new EnumMap<>(Side.class);
    private final boolean cpuOversubscribed;

    FlowConditions(FlowPlan flow, int index, PeerReport client, PeerReport server) {
        this.flow = flow;
        cpuOversubscribed = client.cpuOversubscribed() || server.cpuOversubscribed();
        for (Side side : Side.values()) {
            List<PeerReport.Flow> reported = (side == Side.CLIENT ? client : server).flows();
            if (index < reported.size()) {
                ends.put(side, reported.get(index));
            }
        }
    }

    /** @param options the defaults that the path or the machine changed */
    Conditions createConditions(Route route, Map<String, String> options) {
        Map<Column, String> columns = new EnumMap<>(Column.class);
        putBothEnds(columns, Column.IO, end -> end.route().io());
        putBothEnds(columns, Column.PROTOCOL, end -> FlowRoutes.getProtocol(flow, end.route()));
        putBothEnds(columns, Column.TLS, end -> end.facts().getOrDefault(Column.TLS.key(), ""));
        Optional.ofNullable(ends.get(Side.CLIENT))
                .flatMap(PeerReport.Flow::device)
                .ifPresent(name -> columns.put(Column.INTERFACE, name));
        boolean staysInCache = FlowRoutes.staysInCache(flow, route);
        // Whether several buffers fit in a cache is not known.
        if (flow.transport().isMemory() && !(staysInCache && flow.buffers().count() > 1)) {
            columns.put(Column.CACHED, staysInCache ? "yes" : "no");
        }
        List<String> warnings = new ArrayList<>();
        boolean yields = cpuOversubscribed && !flow.sleeps();
        columns.put(Column.WAIT, yields ? "yield" : flow.sleeps() ? "sleep" : "poll");
        if (yields) {
            warnings.add("busy threads outnumber the usable CPUs, so polling yields and the results include scheduling"
                    + " delays; give each thread a CPU, or use -E sleep");
        }
        for (Side side : Side.values()) {
            warnIfCapped(side, "--sndbuf", flow.socket().sendBuffer(), Metric.SNDBUF, "net.core.wmem_max", warnings);
            warnIfCapped(side, "--rcvbuf", flow.socket().receiveBuffer(), Metric.RCVBUF, "net.core.rmem_max", warnings);
        }
        ends.forEach((side, end) -> {
            warnings.addAll(end.warnings());
            if (end.facts().containsKey(Fact.IO_FALLBACK.getKey())) {
                warnings.add(
                        "the " + Names.of(side) + " fell back to --io nio, which is slower and reads no TCP counters,"
                                + " because Netty's native library did not load: "
                                + end.facts().get(Fact.IO_FALLBACK.getKey())
                                + "; it needs a writable temporary directory that is not mounted noexec");
            }
        });
        getFragmentationWarning().ifPresent(warnings::add);
        return new Conditions(
                columns,
                options,
                collectFacts(),
                new PeerMetrics(getLinkMetrics(Side.CLIENT), getLinkMetrics(Side.SERVER), false),
                cpuOversubscribed,
                warnings);
    }

    private void putBothEnds(Map<Column, String> columns, Column column, Function<PeerReport.Flow, String> name) {
        String both = ends.values().stream().map(name).distinct().collect(Collectors.joining("+"));
        if (!both.isEmpty()) {
            columns.put(column, both);
        }
    }

    private Map<String, String> collectFacts() {
        Map<String, String> facts = new TreeMap<>();
        ends.forEach((side, end) -> {
            Map<String, String> endFacts = new HashMap<>(end.facts());
            endFacts.put(Column.PROTOCOL.key(), FlowRoutes.getProtocol(flow, end.route()));
            endFacts.put(Column.IO.key(), end.route().io());
            endFacts.put(Column.INTERFACE.key(), end.device().orElse(""));
            endFacts.values().removeIf(String::isEmpty);
            endFacts.forEach((name, value) -> facts.put(Names.of(side) + "_" + name, value));
        });
        return facts;
    }

    private Metrics getLinkMetrics(Side side) {
        PeerReport.Flow end = ends.get(side);
        return end == null ? Metrics.NONE : end.links();
    }

    /** Returns a warning if a message exceeds the path MTU that its sender reported. */
    private Optional<String> getFragmentationWarning() {
        for (Role sender : Role.values()) {
            long maxUnfragmentedBytes = getLinkMetrics(
                            sender == Role.INITIATOR
                                    ? flow.initiator()
                                    : flow.initiator().peer())
                    .get(Metric.LARGEST_UNFRAGMENTED);
            MessageShape shape = flow.sizes().getShape(sender);
            if (flow.sendsPayload(sender) && maxUnfragmentedBytes >= 0 && shape.messageBytes() > maxUnfragmentedBytes) {
                String option = sender == Role.RESPONDER && flow.sizes().hasReplySize() ? "--reply-size" : "-s";
                return Optional.of((flow.sizes().isMixed(sender) ? "the mix's largest" : "each")
                        + " datagram exceeds the path MTU and is fragmented, which is slower and"
                        + " multiplies loss; the largest size that fits is " + option + " "
                        + (maxUnfragmentedBytes - shape.extraHeader()));
            }
        }
        return Optional.empty();
    }

    private void warnIfCapped(
            Side side,
            String option,
            @Nullable Long requestedBytes,
            Metric metric,
            String sysctlName,
            List<String> warnings) {
        long actualBytes = getLinkMetrics(side).get(metric);
        // The kernel's maximum is one byte less than the option's.
        if (actualBytes >= 0 && requestedBytes != null && actualBytes + 1 < requestedBytes) {
            warnings.add("the " + Names.of(side) + "'s kernel capped " + option + " at " + actualBytes
                    + " bytes; raise " + sysctlName
                    + (flow.transport().isTcp() ? ", or omit the option, which turns autotuning off" : ""));
        }
    }
}
