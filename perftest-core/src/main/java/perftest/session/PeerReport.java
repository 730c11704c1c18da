package perftest.session;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import perftest.measure.Metrics;
import perftest.transport.Route;

/** How a test ran on one end. {@code flows} is empty if that end could not report. */
public record PeerReport(boolean cpuOversubscribed, List<Flow> flows) {
    static final PeerReport UNKNOWN = new PeerReport(false, List.of());

    /** @param device the network interface that the flow used, if known */
    public record Flow(
            Route route, Optional<String> device, Map<String, String> facts, List<String> warnings, Metrics links) {}
}
