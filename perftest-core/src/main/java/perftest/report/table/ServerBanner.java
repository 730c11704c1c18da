package perftest.report.table;

import java.util.ArrayList;
import java.util.List;
import perftest.plan.FlowPlan;
import perftest.spec.Action;
import perftest.spec.DataLayout;
import perftest.spec.Direction;
import perftest.spec.LatencyKind;
import perftest.spec.Role;
import perftest.spec.SendReceive;
import perftest.spec.Side;
import perftest.text.Names;
import perftest.text.Text;
import perftest.transport.Route;
import perftest.workload.FlowRoutes;

/** Formats the banner that a server prints before each test. */
public final class ServerBanner {
    private static final int WIDTH = PlainTable.WIDTH;

    private ServerBanner() {}

    public static String format(FlowPlan flow, Route route) {
        String rule = "+" + "-".repeat(WIDTH - 2) + "+";
        String kind = flow.latencyKind() == LatencyKind.SEND_OVERHEAD ? " bandwidth" : " latency";
        SendReceive<DataLayout> layout = flow.buffers().layout();
        List<String> lines = new ArrayList<>();
        lines.add(rule);
        lines.add(formatLine("API:", flow.test().isProtocolLayer() ? "protocol layer" : "transport layer"));
        lines.add(formatLine("Test:", flow.action().description() + kind + " (" + Names.of(flow.test()) + ")"));
        lines.add(formatLine(
                "Transport:",
                flow.transportName() + (route.io().isEmpty() ? "" : ", " + route.io()) + ", "
                        + FlowRoutes.getProtocol(flow, route)));
        lines.add(formatLine(
                "Data layout:",
                layout == null
                        ? "(automatic)"
                        : Names.of(layout.send())
                                + (layout.send() == layout.receive() ? "" : "," + Names.of(layout.receive()))));
        lines.add(formatLine("Send memory:", flow.buffers().memory().send().name()));
        lines.add(formatLine("Recv memory:", flow.buffers().memory().receive().name()));
        lines.add(formatLine(
                "Message size:", Long.toString(Math.round(flow.sizes().getMeanSize(Role.INITIATOR)))));
        lines.add(formatLine("Window size:", Integer.toString(flow.window())));
        if (flow.sizes().hasReplySize()) {
            lines.add(
                    formatLine("Reply size:", Long.toString(flow.sizes().reply().size())));
        }
        if (flow.initiator() == Side.SERVER || !flow.name().isEmpty()) {
            lines.add(formatLine(
                    "Direction:", Names.of(Direction.of(flow.initiator())) + (flow.isLoad() ? ", as load" : "")));
        }
        if (flow.action() == Action.ACTIVE_MESSAGE) {
            lines.add(
                    formatLine("AM header size:", Long.toString(flow.semantics().headerBytes())));
        }
        lines.add(rule);
        return String.join("\n", lines);
    }

    private static String formatLine(String label, String value) {
        return Text.padRight("| " + Text.padCell(label, 14) + value, WIDTH - 1) + "|";
    }
}
