package perftest.platform.linux;

import perftest.spec.Failure;
import perftest.text.Units;

/**
 * The lowest limit on this process's threads. Other processes of the user or cgroup also count against it.
 *
 * @param description names the limit in error messages
 */
public record ThreadLimit(long maxCount, String description) {
    public static ThreadLimit read() {
        long userLimit =
                ProcFiles.parseLeadingLong(ProcFiles.readField("/proc/self/limits", "Max processes"), Units.UNLIMITED);
        long cgroupLimit = Units.UNLIMITED;
        for (ControlGroups.Group group : ControlGroups.findHierarchy("pids")) {
            cgroupLimit = Math.min(cgroupLimit, ProcFiles.readLong(group.directory() + "/pids.max", Units.UNLIMITED));
        }
        if (cgroupLimit < userLimit) {
            return new ThreadLimit(cgroupLimit, "the control group's limit of " + cgroupLimit + " tasks (pids.max)");
        }
        return new ThreadLimit(
                userLimit,
                userLimit == Units.UNLIMITED
                        ? "kernel.threads-max"
                        : "the limit of " + userLimit + " processes (ulimit -u)");
    }

    /** Returns the failure to report when {@code Thread.start} throws {@code OutOfMemoryError}. */
    public Failure createFailure() {
        return new Failure("cannot start a thread: out of memory, or " + description + " is reached");
    }
}
