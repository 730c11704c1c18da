package perftest.workload;

import java.util.function.LongConsumer;
import perftest.plan.FlowPlan;
import perftest.spec.Role;
import perftest.transport.Route;
import perftest.transport.SharedBufferAddresses;
import perftest.transport.WaitContext;

/**
 * The dependencies of a measured loop.
 *
 * @param controlHandler receives the header of each control message
 */
public record LoopSetup(
        FlowPlan flow,
        Role role,
        int workerIndex,
        Route route,
        SharedBufferAddresses sharedBuffers,
        BufferRegion sendBuffer,
        BufferRegion receiveBuffer,

        WaitContext waitContext,
        Meter meter,
        LongConsumer controlHandler) {}
