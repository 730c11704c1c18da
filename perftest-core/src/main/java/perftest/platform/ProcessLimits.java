package perftest.platform;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import perftest.platform.jvm.DaemonThreads;
import perftest.platform.linux.ProcFiles;
import perftest.platform.linux.ThreadLimit;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * Rejects a test that would exhaust this process's descriptors or threads. Exhaustion is worse than a failed test, since a class
 * or native library that fails to load stays unusable until the JVM exits.
 */
public final class ProcessLimits {
    /** Reserved for procfs reads, unpacking a native library, and a concurrent client. */
    private static final int RESERVED_DESCRIPTORS = 16;

    /** An upper bound on what the class path and idle connections use. */
    private static final int DESCRIPTOR_MARGIN = 1024;

    /** Reserved for signal handlers, library threads, and a concurrent client. */
    private static final int RESERVED_THREADS = 6;

    private ProcessLimits() {}

    /** The JVM has raised the soft limit to the hard one. */
    public static long getMaxDescriptors() {
        return ProcFiles.parseLeadingLong(ProcFiles.readField("/proc/self/limits", "Max open files"), Units.UNLIMITED);
    }

    /** @throws Failure unless {@code count} more descriptors can be opened */
    public static void requireDescriptors(int count) {
        long max = getMaxDescriptors();
        if (max - countOpenDescriptors() - count >= DESCRIPTOR_MARGIN) {
            return;
        }
        openClassPath();
        long free = Math.max(0, max - countOpenDescriptors() - RESERVED_DESCRIPTORS);
        if (count > free) {
            throw new Failure("the test needs " + count + " descriptors, and the limit of " + max
                    + " open files (ulimit -n) leaves " + free);
        }
    }

    /** A failed resource lookup opens every jar. The JVM permanently skips a jar that it once fails to open. */
    @SuppressWarnings("ReturnValueIgnored")
    private static void openClassPath() {
        ProcessLimits.class.getResource("no such resource");
    }

    private static long countOpenDescriptors() {
        String[] open = new File("/proc/self/fd").list();
        return open == null ? 0 : open.length;
    }

    /** @throws Failure unless there are ephemeral ports for {@code count} connections to one address */
    public static void requirePorts(int count) {
        String[] range =
                ProcFiles.read("/proc/sys/net/ipv4/ip_local_port_range").strip().split("\\s+", -1);
        long ports = ProcFiles.parseLeadingLong(range[range.length - 1], Integer.MAX_VALUE)
                - ProcFiles.parseLeadingLong(range[0], 0)
                + 1;
        if (count > ports) {
            throw new Failure(
                    "the test needs " + count + " local ports, and net.ipv4.ip_local_port_range has " + ports);
        }
    }

    /** See {@link ThreadLimit}. */
    public static long getMaxThreads() {
        return ThreadLimit.read().maxCount();
    }

    /** @throws Failure unless {@code count} more threads can be started */
    public static void requireThreads(int count) {
        // The limits include other processes' threads, so near a limit only starting threads shows how many remain.
        String tasks = ProcFiles.getWord(ProcFiles.read("/proc/loadavg"), 3);
        long systemThreadCount = ProcFiles.parseLeadingLong(tasks.substring(tasks.indexOf('/') + 1), 0);
        if (systemThreadCount + count + RESERVED_THREADS < getMaxThreads()) {
            return;
        }
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        List<Thread> started = new ArrayList<>();
        try {
            while (started.size() < count + RESERVED_THREADS) {
                started.add(DaemonThreads.start("perftest-limit-probe", released::join));
            }
        } catch (Failure e) {
            throw new Failure("the test needs " + count + " threads, and "
                    + ThreadLimit.read().description() + " leaves " + Math.max(0, started.size() - RESERVED_THREADS));
        } finally {
            released.complete(true);
            started.forEach(DaemonThreads::join);
        }
    }
}
