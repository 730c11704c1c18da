package perftest.session;

import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.control.RecordCodec;
import perftest.engine.StallDetector;
import perftest.plan.Applicability;
import perftest.plan.FlowPlan;
import perftest.session.SessionMessage.Activity;
import perftest.session.SessionMessage.Failed;
import perftest.spec.Failure;
import perftest.spec.Side;
import perftest.text.Units;
import perftest.transport.netty.Tls;

/**
 * Aborts a test that transfers no data while its control connection is alive. With each heartbeat, an {@link Activity}
 * reports the send counts of this end's workers, and for how many heartbeats one of them has been starved.
 */
final class Watchdog implements Channel.Monitor<SessionMessage> {
    /** The grace period beyond a test's limit, for each flow's warm-up and last messages. */
    private static final long LIMIT_GRACE_NS = 5 * Units.SECOND_NS;

    private static final long LIBRARY_GRACE_NS = 20 * Units.SECOND_NS;

    private static final int MANY_CONNECTIONS = 16;
    private static final long TCP_RTO_MAX_NS = 120 * Units.SECOND_NS;

    /** The first heartbeat causes 20 ms of class loading, which must not occur during a measurement. */
    private static final AtomicBoolean LOADED = new AtomicBoolean();

    private final Session session;
    private final List<FlowSetup> flows;
    private final StallDetector workers;
    private final Consumer<Failure> abort;
    private final List<FlowPlan> plans;
    // Counts heartbeats instead of time, so that an end that was itself suspended reports no stall.
    private long heartbeatCount;
    private volatile int[] peerSentCounts = new int[0];
    private volatile long peerStarvedHeartbeats;

    Watchdog(Session session, List<FlowSetup> flows, StallDetector workers, Consumer<Failure> abort) {
        this.session = session;
        this.flows = flows;
        this.workers = workers;
        this.abort = abort;
        plans = flows.stream().map(FlowSetup::getFlow).toList();
        if (plans.getFirst().duration().warmsUp() && !LOADED.getAndSet(true)) {
            byte[] encoded = RecordCodec.encode(createActivity(workers.checkStarvation(peerSentCounts)));
            getSentCounts(RecordCodec.decode(Activity.class, new ByteArrayInputStream(encoded)));
        }
    }

    static long getGraceNs(List<FlowPlan> flows) {
        return flows.stream()
                .mapToLong(flow -> flow.usesLibraryCode()
                        ? LIBRARY_GRACE_NS + flow.connections().count() * Tls.HANDSHAKE_NS
                        : LIMIT_GRACE_NS)
                .sum();
    }

    /**
     * Many TCP connections on a lossy path starve one another. A starved connection doubles its retransmission timer
     * at each loss, so it can then be silent for as long as the test had run, {@code activeNs}.
     */
    static long getStallTimeoutNs(List<FlowPlan> flows, long timeoutNs, long activeNs) {
        int connectionCount = flows.stream()
                .filter(flow -> flow.transport().hasCongestionControl())
                .mapToInt(flow -> flow.connections().count())
                .sum();
        return timeoutNs + (connectionCount >= MANY_CONNECTIONS ? Math.clamp(activeNs, 0, TCP_RTO_MAX_NS) : 0);
    }

    @Override
    public void onHeartbeat() {
        long starvedHeartbeats = workers.checkStarvation(peerSentCounts);
        long maxStarved = Math.max(starvedHeartbeats, peerStarvedHeartbeats);
        long timeoutNs = getStallTimeoutNs(
                plans, session.options().timeoutNs, (heartbeatCount - maxStarved) * session.heartbeatNs());
        // A stall is detectable only after two heartbeats.
        if (maxStarved > 2 && (maxStarved + 2) * session.heartbeatNs() >= timeoutNs) {
            abort.accept(new StallException("no data moved for " + Units.formatDuration(timeoutNs) + " during "
                    + session.control().getPhase()
                    + "; " + flows.stream().map(this::getLikelyCause).distinct().collect(Collectors.joining("; or "))));
        }
        if (++heartbeatCount * session.heartbeatNs() > session.maxTestNs() + getGraceNs(plans)
                && session.side() == Side.SERVER) {
            abort.accept(new Failure("the test exceeded --max-duration " + Units.formatDuration(session.maxTestNs())));
        }
        session.control().send(createActivity(starvedHeartbeats));
    }

    /** Heartbeats still arrive, so the peer is alive and the path is up. */
    private String getLikelyCause(FlowSetup setup) {
        FlowPlan flow = setup.getFlow();
        if (flow.isLossy()) {
            return setup.getSocketError()
                            .map(error -> "the socket reports \"" + error + "\", so ")
                            .orElse("")
                    + "a firewall or a NAT has probably begun to drop UDP port " + session.getServerPort()
                    + Applicability.getMtuHint(flow).map(hint -> ", or " + hint).orElse("");
        }
        if (flow.transport().isPlugin()) {
            return "plug-in transport " + flow.transportName() + " is stuck or has lost a message";
        }
        return flow.transport().isNetwork()
                ? "the control connection works, so a firewall or a proxy probably blocks the data connection, or a"
                        + " smaller MTU on the path silently drops full-size packets"
                : "a measuring thread is probably stuck, or gets no time on its CPU";
    }

    private Activity createActivity(long starvedHeartbeats) {
        return new Activity(Arrays.stream(workers.getSentCounts()).boxed().toList(), starvedHeartbeats);
    }

    private static int[] getSentCounts(Activity activity) {
        return activity.sentCounts().stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    public void onMessage(SessionMessage message) {
        if (message instanceof Activity activity) {
            peerSentCounts = getSentCounts(activity);
            peerStarvedHeartbeats = activity.starvedHeartbeats();
        } else if (message instanceof Failed failed && session.side() == Side.CLIENT) {
            abort.accept(failed.toServerFailure());
        }
    }

    @Override
    public void onLoss(PeerLostException cause) {
        abort.accept(cause);
    }
}
