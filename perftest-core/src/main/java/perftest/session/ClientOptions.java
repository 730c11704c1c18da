package perftest.session;

import perftest.platform.cpu.CpuList;
import perftest.text.Units;

/** A client's server address and measurement options. */
public final class ClientOptions extends EndOptions {

    public String host = "127.0.0.1";
    /** The CPUs for the server's worker threads, overriding its own. */
    public CpuList serverCpus = CpuList.ANY;
    /** Whether threads without explicit CPUs are pinned to idle cores when both ends are on one machine. */
    public boolean choosesCpus = true;

    /** The connect timeout in nanoseconds; applies only if it is less than {@link #timeoutNs}. */
    public long connectTimeoutNs = Units.UNLIMITED;

    /** The interval between progress reports, in nanoseconds. */
    public long intervalNs = Units.SECOND_NS;

    /** Whether both ends have run the session's tests already, in the same roles, so that their code is compiled. */
    public boolean codeIsWarm;

    /** Whether other tests leave the ends too few CPUs. Their threads then sleep by default, and are not pinned. */
    public boolean cpuOversubscribed;
}
