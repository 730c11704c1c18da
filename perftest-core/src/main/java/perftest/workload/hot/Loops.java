package perftest.workload.hot;

import org.agrona.CloseHelper;
import perftest.plan.FlowPlan;
import perftest.platform.jvm.hot.JitConstants;
import perftest.transport.Connections;
import perftest.transport.Medium;
import perftest.transport.hot.BufferedLink;
import perftest.transport.hot.Links;
import perftest.workload.FlowRoutes;
import perftest.workload.Loop;
import perftest.workload.LoopFactory;
import perftest.workload.LoopSetup;

/** Selects the loop for one end of a flow. */
public final class Loops implements LoopFactory {
    @Override
    public Loop create(LoopSetup setup, Medium medium) {
        BufferedLink link = null;
        AutoCloseable connections = null;
        try {
            // A pattern switch would generate a class in every copy of this code, which slows the start of each test.
            if (medium instanceof Medium.Multiplexed multiplexed) {
                connections = multiplexed.connections();
                link = new Links().open(multiplexed.link(), setup.waitContext());
                return createMultiplexed(setup, link, multiplexed.connections());
            } else if (medium instanceof Medium.PerRequest perRequest) {
                connections = perRequest.source();
                link = new Links().open(perRequest.link(), setup.waitContext());
                return new ConnectLoop(setup, link, perRequest.source());
            }
            link = new Links().open(medium, setup.waitContext());
            return createSingleLink(setup, link);
        } catch (RuntimeException | Error e) {
            CloseHelper.quietCloseAll(connections, link);
            throw e;
        }
    }

    private static Loop createSingleLink(LoopSetup setup, BufferedLink link) {
        FlowPlan flow = setup.flow();
        if (JitConstants.RESPONDER) {
            return new ResponderLoop(setup, link);
        } else if (flow.isPaced()) {
            return flow.isPacedStream() ? new PacedStreamLoop(setup, link) : new PacedLoop(setup, link);
        } else if (FlowRoutes.isGrouped(flow, setup.route())) {
            return new StreamLoop(setup, link);
        }
        return JitConstants.LOSSY ? new LossyPingPongLoop(setup, link) : new PingPongLoop(setup, link);
    }

    private static Loop createMultiplexed(LoopSetup setup, BufferedLink link, Connections connections) {
        if (JitConstants.RESPONDER) {
            return new MultiplexedResponderLoop(setup, link, connections).attach();
        } else if (JitConstants.HAS_REPLIES) {
            return new MultiplexedRequestLoop(setup, link, connections).attach();
        }
        return new MultiplexedStreamLoop(setup, link, connections).attach();
    }
}
