package perftest.session.cpu;

import java.util.Optional;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CoreAllocator;
import perftest.platform.cpu.CpuList;

/**
 * The CPUs and the wait mode of one test's threads. Must be closed when the test ends.
 *
 * @param testPlan the test, with its wait mode resolved
 * @param clientIsChosen whether the user specified no CPUs for the client
 * @param serverIsChosen whether perftest chose the server's CPUs, which the server ignores if it cannot pin
 * @param oversubscribed whether the threads of both ends together outnumber their CPUs
 * @param quotaWarning the warning, if a CPU quota changed the wait mode
 */
public record CpuPlan(
        TestPlan testPlan,
        CpuList client,
        CpuList server,
        boolean clientIsChosen,
        boolean serverIsChosen,
        boolean oversubscribed,
        Optional<String> quotaWarning,
        CoreAllocator.Claim claim)
        implements AutoCloseable {
    @Override
    public void close() {
        claim.close();
    }
}
