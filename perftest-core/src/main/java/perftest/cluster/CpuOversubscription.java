package perftest.cluster;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import perftest.plan.TestPlan;

/** Detects a machine with more concurrent measuring threads than CPUs, as when a host is listed many times. */
final class CpuOversubscription {
    private CpuOversubscription() {}

    /** Returns a warning for the first oversubscribed machine. */
    static Optional<String> findWarning(HostRegistry hosts, Pairing pairing, TestPlan testPlan) {
        Map<String, List<HostState>> hostsByMachine = hosts.listHosts().stream()
                .filter(host -> host.ready != null)
                .collect(Collectors.groupingBy(
                        host -> getReady(host).bootId().isEmpty()
                                ? host.name
                                : getReady(host).bootId(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (List<HostState> colocated : hostsByMachine.values()) {
            int endCount =
                    colocated.size() + (pairing.sharesHost() && colocated.get(0).rank == 0 ? hosts.size() - 2 : 0);
            long cpuCount = colocated.stream()
                    .flatMap(host -> getReady(host).cpus().getCpuIds().stream())
                    .distinct()
                    .count();
            if (endCount > 1 && (long) endCount * testPlan.getThreadCount() > cpuCount) {
                return Optional.of(endCount + " ends share the " + cpuCount + (cpuCount == 1 ? " CPU of " : " CPUs of ")
                        + colocated.get(0).name
                        + ", so threads block instead of spinning by default, and that machine may be the bottleneck");
            }
        }
        return Optional.empty();
    }

    private static ClusterMessage.Ready getReady(HostState host) {
        return requireNonNull(host.ready);
    }
}
