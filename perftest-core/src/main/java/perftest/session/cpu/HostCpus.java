package perftest.session.cpu;

import perftest.platform.cpu.CpuList;
import perftest.platform.cpu.CpuQuota;

/**
 * The CPUs of one end of a session.
 *
 * @param permitted the CPUs that its threads can be pinned to
 * @param pinned the CPUs that the user specified, if any
 * @param quota in CPUs; infinite for none
 * @param quotaId equal for two processes that share one quota
 */
public record HostCpus(CpuList usable, CpuList permitted, CpuList pinned, double quota, String quotaId) {
    public HostCpus {
        if (usable.isAny() || permitted.isAny()) {
            throw new IllegalArgumentException("no CPUs: usable=" + usable + ", permitted=" + permitted);
        }
    }

    /** Describes this process. */
    public static HostCpus read(CpuList pinned) {
        return new HostCpus(
                CpuList.readUsable(),
                CpuList.readPermitted(),
                pinned,
                CpuQuota.CURRENT.getCpuLimit(),
                CpuQuota.CURRENT.getId());
    }
}
