package perftest.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import perftest.platform.cpu.CpuList;
import perftest.platform.jvm.Resources;
import perftest.platform.linux.ProcFiles;
import perftest.text.Units;

/** Describes this machine and this program. */
public final class MachineInfo {

    /** On AMD Zen 3 and 4, {@code rep movsb}, which glibc's memcpy uses, is slower than a vector loop. */
    public static final boolean HAS_SLOW_STRING_COPY =
            ProcFiles.readField("/proc/cpuinfo", "vendor_id").equals("AuthenticAMD")
                    && ProcFiles.readField("/proc/cpuinfo", "cpu family").equals("25");

    private MachineInfo() {}

    public static String getVersion() {
        return new String(Resources.read(MachineInfo.class, "version"), UTF_8);
    }

    public static String getHostName() {
        return ProcFiles.read("/proc/sys/kernel/hostname").strip();
    }

    /** Returns the command name of the parent process. */
    public static String getParentProcessName() {
        return ProcFiles.read("/proc/" + ProcFiles.readField("/proc/self/status", "PPid") + "/comm")
                .strip();
    }

    /** Returns the boot ID, which is equal for processes that share a kernel, and therefore CPUs and memory. */
    public static String getBootId() {
        return ProcFiles.read("/proc/sys/kernel/random/boot_id").strip();
    }

    /** Returns the L1 data cache size, or a typical value if sysfs has none. */
    public static long getL1DataCacheBytes() {
        return readCacheBytes("index0", 32);
    }

    /** Returns the L2 cache size, or a typical value if sysfs has none. */
    public static long getL2CacheBytes() {
        return readCacheBytes("index2", 512);
    }

    private static long readCacheBytes(String index, long defaultKib) {
        return ProcFiles.readLong("/sys/devices/system/cpu/cpu0/cache/" + index + "/size", defaultKib) * Units.KIB;
    }

    /** On 64-bit Arm the file has no model name, only the implementer and part numbers of the MIDR register. */
    static String readCpuName(String cpuInfoPath) {
        String modelName = ProcFiles.readField(cpuInfoPath, "model name");
        String implementer = modelName.isEmpty() ? ProcFiles.readField(cpuInfoPath, "CPU implementer") : "";
        if (implementer.isEmpty()) {
            return modelName;
        }
        String part = ProcFiles.readField(cpuInfoPath, "CPU part");
        return switch (implementer + " " + part) {
            case "0x41 0xd08" -> "Arm Cortex-A72";
            case "0x41 0xd0b" -> "Arm Cortex-A76";
            case "0x41 0xd0c" -> "Arm Neoverse N1";
            case "0x41 0xd49" -> "Arm Neoverse N2";
            case "0x41 0xd8e" -> "Arm Neoverse N3";
            case "0x41 0xd40" -> "Arm Neoverse V1";
            case "0x41 0xd4f" -> "Arm Neoverse V2";
            case "0x41 0xd84" -> "Arm Neoverse V3";
            default -> "Arm implementer " + implementer + ", part " + part;
        };
    }

    public static Map<String, String> describe() {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("version", getVersion());
        facts.put("host", getHostName());
        facts.put("cpu", readCpuName("/proc/cpuinfo"));
        facts.put("cpus", CpuList.readUsable().toString());
        facts.put("memory", ProcFiles.readField("/proc/meminfo", "MemTotal"));
        facts.put("kernel", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        facts.put("architecture", System.getProperty("os.arch", ""));
        facts.put("jvm", System.getProperty("java.vm.name") + " " + System.getProperty("java.runtime.version"));
        facts.put(
                "collectors",
                ManagementFactory.getGarbageCollectorMXBeans().stream()
                        .map(GarbageCollectorMXBean::getName)
                        .collect(Collectors.joining(", ")));
        facts.putAll(Sysfs.SYSTEM.describeTuning(CpuList.readPermitted()));
        facts.values().removeIf(String::isEmpty);
        return facts;
    }
}
