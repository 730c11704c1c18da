package perftest.measure;

import perftest.spec.Side;

/** Each end's metrics for a measurement window, and whether the two measuring threads were seen on one CPU. */
public record PeerMetrics(Metrics client, Metrics server, boolean sharedCpu) {
    public static final PeerMetrics NONE = new PeerMetrics(Metrics.NONE, Metrics.NONE, false);

    public static PeerMetrics of(Side side, Metrics local, Metrics remote, boolean sharedCpu) {
        return side == Side.CLIENT
                ? new PeerMetrics(local, remote, sharedCpu)
                : new PeerMetrics(remote, local, sharedCpu);
    }

    public PeerMetrics plus(PeerMetrics other) {
        return new PeerMetrics(client.plus(other.client), server.plus(other.server), sharedCpu || other.sharedCpu);
    }

    public Metrics of(Side side) {
        return side == Side.CLIENT ? client : server;
    }
}
