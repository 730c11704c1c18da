package perftest.platform;

import perftest.platform.linux.ControlGroups;
import perftest.platform.linux.ProcFiles;
import perftest.spec.Failure;
import perftest.text.Units;

/** Checks how much more memory this process can allocate. */
public final class AvailableMemory {
    /** The remainder is reserved for socket buffers and page tables. */
    private static final double USABLE_FRACTION = 0.9;

    private AvailableMemory() {}

    /** @throws Failure if {@code bytes} exceeds the available memory */
    public static void requireBytes(long bytes) {
        long available = readAvailableBytes();
        if (bytes > available * USABLE_FRACTION) {
            throw new Failure("the test needs " + bytes / Units.MIB + " MiB of memory, and "
                    + Math.max(0, available) / Units.MIB + " MiB are available");
        }
    }

    /** Returns the memory available without swapping, within the limit of every enclosing cgroup. */
    private static long readAvailableBytes() {
        long available = Units.KIB
                * ProcFiles.parseLeadingLong(
                        ProcFiles.readField("/proc/meminfo", "MemAvailable"), Units.UNLIMITED / Units.KIB);
        for (ControlGroups.Group group : ControlGroups.findHierarchy("memory")) {
            long limit = ProcFiles.readLong(group.resolve("memory.max", "memory.limit_in_bytes"), Units.UNLIMITED);
            long used = ProcFiles.readLong(group.resolve("memory.current", "memory.usage_in_bytes"), 0);
            String key = group.unified() ? "inactive_file" : "total_inactive_file";
            long reclaimable =
                    ProcFiles.parseLeadingLong(ProcFiles.readField(group.directory() + "/memory.stat", key), 0);
            available = Math.min(available, limit - used + reclaimable);
        }
        return available;
    }
}
