package perftest.platform.cpu;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import perftest.measure.Metrics;
import perftest.platform.linux.ControlGroups;
import perftest.platform.linux.ProcFiles;

/** The lowest cgroup limit on this process's CPU time, such as {@code docker --cpus} sets. */
public final class CpuQuota {
    /** Read once, at class initialization. */
    public static final CpuQuota CURRENT = new CpuQuota(ControlGroups.findHierarchy("cpu"));

    private double cpuLimit = Double.POSITIVE_INFINITY;
    private ControlGroups.@Nullable Group group;

    public CpuQuota(List<ControlGroups.Group> groups) {
        for (ControlGroups.Group candidate : groups) {
            String limit = candidate.unified()
                    ? ProcFiles.read(candidate.directory() + "/cpu.max")
                    : ProcFiles.read(candidate.directory() + "/cpu.cfs_quota_us") + " "
                            + ProcFiles.read(candidate.directory() + "/cpu.cfs_period_us");
            // No limit reads as "max" or -1.
            double quotaCpus = (double) ProcFiles.parseLeadingLong(limit, 0)
                    / ProcFiles.parseLeadingLong(ProcFiles.getWord(limit, 1), 1);
            if (quotaCpus > 0 && quotaCpus <= cpuLimit) {
                cpuLimit = quotaCpus;
                group = candidate;
            }
        }
    }

    /** Returns the quota in CPUs, or infinity if there is none. */
    public double getCpuLimit() {
        return cpuLimit;
    }

    /** Returns an ID that is equal for local processes that share the quota, or an empty string if there is none. */
    public String getId() {
        try {
            return group == null
                    ? ""
                    : Files.getAttribute(Path.of(group.directory()), "unix:ino").toString();
        } catch (IOException removed) {
            return "";
        }
    }

    /** Returns the cgroup's throttled time, summed over its CPUs. */
    public long readThrottledNs() {
        if (group == null) {
            return Metrics.ABSENT;
        }
        long time = ProcFiles.parseLeadingLong(
                ProcFiles.readField(
                        group.directory() + "/cpu.stat", group.unified() ? "throttled_usec" : "throttled_time"),
                Metrics.ABSENT);
        return group.unified() && time > 0 ? 1000 * time : time;
    }
}
