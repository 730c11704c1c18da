package perftest.platform;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import perftest.measure.Fact;
import perftest.platform.cpu.CpuList;
import perftest.platform.linux.ProcFiles;

/**
 * Reads the kernel's tuning and the hardware of network interfaces. Every file is world-readable. A missing file or an
 * unknown value gives no entry.
 */
public record Sysfs(Path root) {
    public static final Sysfs SYSTEM = new Sysfs(Path.of("/sys"));

    /** Older drivers report SPEED_UNKNOWN, which is -1, as an unsigned number of 16 or 32 bits. */
    private static final List<Long> UNKNOWN_SPEEDS = List.of(0L, 0xFFFFL, 0xFFFF_FFFFL);

    /** Returns the entries {@code governor}, {@code clock_source} and {@code isolated_cpus}. */
    Map<String, String> describeTuning(CpuList cpus) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("governor", describeGovernors(cpus));
        facts.put("clock_source", readAttribute("devices/system/clocksource/clocksource0/current_clocksource"));
        if (Files.isReadable(root.resolve("devices/system/cpu/isolated"))) {
            String isolated = readAttribute("devices/system/cpu/isolated");
            facts.put("isolated_cpus", isolated.isEmpty() ? "none" : isolated);
        }
        facts.values().removeIf(String::isEmpty);
        return facts;
    }

    /** Returns the common governor of {@code cpus}, or each governor with its CPUs. */
    private String describeGovernors(CpuList cpus) {
        Map<String, List<Integer>> cpusByGovernor = new LinkedHashMap<>();
        for (int cpu : cpus.getCpuIds()) {
            String governor = readAttribute("devices/system/cpu/cpu" + cpu + "/cpufreq/scaling_governor");
            cpusByGovernor.computeIfAbsent(governor, _ -> new ArrayList<>()).add(cpu);
        }
        if (cpusByGovernor.size() == 1) {
            return cpusByGovernor.keySet().iterator().next();
        }
        cpusByGovernor.remove("");
        return cpusByGovernor.entrySet().stream()
                .map(entry -> entry.getKey() + " on " + new CpuList(entry.getValue()))
                .collect(Collectors.joining("; "));
    }

    /**
     * Returns the driver, speed and NUMA node of an interface. A virtual interface has no device, and its speed is a
     * constant, so it has none of them.
     *
     * @param index the interface's index; sysfs shows the namespace that mounted it, where {@code name} may be another interface
     */
    Map<Fact, String> describeInterface(String name, int index) {
        Map<Fact, String> facts = new EnumMap<>(Fact.class);
        String directory = "class/net/" + name;
        Path device = root.resolve(directory).resolve("device");
        if (!Files.isDirectory(device) || !readAttribute(directory + "/ifindex").equals(Integer.toString(index))) {
            return facts;
        }
        facts.put(Fact.INTERFACE_DRIVER, readDriver(device));
        long speed = ProcFiles.parseLeadingLong(readAttribute(directory + "/speed"), 0);
        facts.put(Fact.INTERFACE_SPEED_MBIT_S, UNKNOWN_SPEEDS.contains(speed) ? "" : Long.toString(speed));
        facts.put(Fact.INTERFACE_NUMA_NODE, readNumaNode(device));
        facts.values().removeIf(String::isEmpty);
        return facts;
    }

    private static String readDriver(Path device) {
        try {
            return String.valueOf(
                    Files.readSymbolicLink(device.resolve("driver")).getFileName());
        } catch (IOException noDriver) {
            return "";
        }
    }

    /** A virtio or USB device has no node of its own, so the nearest parent's applies. */
    private String readNumaNode(Path device) {
        try {
            Path devices = root.resolve("devices").toRealPath();
            for (Path path = device.toRealPath(); path != null && path.startsWith(devices); path = path.getParent()) {
                String node =
                        ProcFiles.read(path.resolve("numa_node").toString()).strip();
                if (!node.isEmpty()) {
                    return node.startsWith("-") ? "" : node;
                }
            }
            return "";
        } catch (IOException removed) {
            return "";
        }
    }

    private String readAttribute(String file) {
        return ProcFiles.read(root + "/" + file).strip();
    }
}
