package perftest.engine;

import java.util.List;
import perftest.plan.FlowPlan;
import perftest.platform.cpu.CpuList;
import perftest.result.RunContext;
import perftest.transport.Endpoint;

/**
 * The inputs of one end's {@link WorkerGroup}.
 *
 * @param endpoints one for each worker; the caller closes them
 * @param timeoutNs limits each call to a plug-in's memory
 */
public record WorkerContext(FlowPlan flow, List<Endpoint> endpoints, CpuList cpus, RunContext run, long timeoutNs) {}
