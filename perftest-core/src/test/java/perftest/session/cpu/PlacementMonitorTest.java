package perftest.session.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import perftest.analysis.CpuPlacement;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CpuList;

class PlacementMonitorTest {
    private final List<String> warnings = new ArrayList<>();
    private final CpuPlanner planner = new CpuPlanner(createHost("0"), createHost("1"), CpuList.ANY, true, true, false);
    private long nsPerCpu = 20;
    private final PlacementMonitor monitor = new PlacementMonitor((client, server) -> OptionalLong.of(nsPerCpu
            * Math.abs(client.getCpuIds().getFirst() - server.getCpuIds().getFirst())));

    private static HostCpus createHost(String pinned) {
        CpuList all = CpuList.parse("0-15");
        return new HostCpus(all, all, CpuList.parse(pinned), Double.POSITIVE_INFINITY, "");
    }

    private CpuPlacement runTest(String options) {
        try (CpuPlan cpus = planner.planCpus(TestPlan.parse(options))) {
            return monitor.readAfter(cpus, monitor.readBefore(cpus), warnings::add)
                    .orElseThrow();
        }
    }

    @Test
    void cpusOfATestOverrideThoseOfTheSessionForThatTestOnly() {
        assertThat(runTest("-c 4").afterNs()).isEqualTo(60);
        assertThat(runTest("--server-cpus 8").afterNs()).isEqualTo(160);
        assertThat(runTest("").afterNs()).isEqualTo(20);
    }

    @Test
    void requestedPlacementIsNotADisturbance() {
        for (int serverCpu : List.of(1, 1, 1, 1, 15, 4, 1)) {
            assertThat(runTest("--server-cpus " + serverCpu).hasMoved()).isFalse();
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void changedDistanceOfTheSameCpusIsADisturbance() {
        List.of(1, 1, 1, 15).forEach(serverCpu -> runTest("--server-cpus " + serverCpu));
        nsPerCpu = 100;
        assertThat(runTest("--server-cpus 1").hasMoved()).isTrue();
    }
}
