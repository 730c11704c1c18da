package perftest.platform.cpu;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import perftest.platform.linux.ProcFiles;

/**
 * A physical core.
 *
 * @param cpus its hardware threads
 * @param cache identifies the last-level cache that it shares with other cores
 * @param capacity its speed relative to the other cores
 */
record Core(CpuList cpus, String cache, long capacity) {
    private static final String CPUS = "/sys/devices/system/cpu/cpu";

    /** Returns the cores that contain {@code cpus}. A CPU without topology information counts as a separate core. */
    static List<Core> readTopology(Set<Integer> cpus) {
        // A hybrid Intel processor lists its efficiency cores here; Arm reports a capacity per CPU.
        List<Integer> efficiencyCpus =
                CpuList.read("/sys/devices/cpu_atom/cpus").orElse(CpuList.ANY).getCpuIds();
        List<Core> cores = new ArrayList<>();
        Set<Integer> seen = new HashSet<>();
        for (int cpu : new TreeSet<>(cpus)) {
            if (seen.add(cpu)) {
                Core core = new Core(
                        CpuList.read(CPUS + cpu + "/topology/thread_siblings_list")
                                .orElse(new CpuList(List.of(cpu))),
                        ProcFiles.read(CPUS + cpu + "/cache/index3/shared_cpu_list"),
                        efficiencyCpus.contains(cpu) ? 0 : ProcFiles.readLong(CPUS + cpu + "/cpu_capacity", 1));
                seen.addAll(core.cpus.getCpuIds());
                cores.add(core);
            }
        }
        return cores;
    }

    int getId() {
        return cpus.getCpuIds().get(0);
    }
}
