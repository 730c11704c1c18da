package perftest.platform.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import perftest.platform.linux.ControlGroups;
import perftest.platform.linux.LibC;
import perftest.platform.linux.ProcFiles;
import perftest.spec.CpuOptions;
import perftest.spec.InputException;

/** A list of CPUs, in the order that threads are pinned to them. */
public final class CpuList {
    /** No pinning. */
    public static final CpuList ANY = new CpuList(List.of());

    private static final String ONLINE = "/sys/devices/system/cpu/online";

    private final ArrayList<Integer> cpuIds;

    public CpuList(List<Integer> numbers) {
        this.cpuIds = new ArrayList<>(numbers);
    }

    public List<Integer> getCpuIds() {
        return Collections.unmodifiableList(cpuIds);
    }

    /** Parses lists and ranges, such as {@code 0,2-5}. */
    public static CpuList parse(String text) {
        return new CpuList(CpuOptions.parseList(text));
    }

    /** Returns the CPUs that unpinned threads run on: the inherited affinity mask, without offline CPUs. */
    public static CpuList readUsable() {
        String allowed = ProcFiles.readField("/proc/self/status", "Cpus_allowed_list");
        return parse(allowed.isEmpty() ? "0-" + (Runtime.getRuntime().availableProcessors() - 1) : allowed)
                .filterOnline();
    }

    /**
     * Returns the CPUs that a thread can be pinned to: the cpuset. The inherited mask, which omits isolated CPUs and which mpirun
     * narrows to one core, is only a default.
     */
    public static CpuList readPermitted() {
        for (ControlGroups.Group group : ControlGroups.findHierarchy("cpuset")) {
            Optional<CpuList> cpuset = read(group.resolve("cpuset.cpus.effective", "cpuset.effective_cpus"));
            if (cpuset.isPresent()) {
                return cpuset.get().filterOnline();
            }
        }
        return read(ONLINE).orElseGet(CpuList::readUsable);
    }

    /** Parses a sysfs file; returns empty if the file is missing or blank. */
    static Optional<CpuList> read(String path) {
        return Optional.of(ProcFiles.read(path).strip())
                .filter(text -> !text.isEmpty())
                .map(CpuList::parse);
    }

    private CpuList filterOnline() {
        List<Integer> online = new ArrayList<>(cpuIds);
        online.retainAll(new HashSet<>(read(ONLINE).orElse(this).cpuIds));
        // Some containers renumber the CPUs in that file only.
        return online.isEmpty() ? this : new CpuList(online);
    }

    public boolean isAny() {
        return cpuIds.isEmpty();
    }

    /** @throws InputException listing the usable CPUs, if one of these is not among them */
    public CpuList requireWithin(CpuList usable) {
        for (int cpu : cpuIds) {
            if (!usable.cpuIds.contains(cpu)) {
                throw new InputException("CPU " + cpu + " cannot be used; the usable CPUs are " + usable);
            }
        }
        return this;
    }

    /** Returns the CPUs that {@code threadCount} threads would run on. */
    public Set<Integer> getOccupiedCpus(int threadCount, CpuList usable) {
        return new HashSet<>(isAny() ? usable.cpuIds : cpuIds.subList(0, Math.min(threadCount, cpuIds.size())));
    }

    /** Returns the round-robin assignment for {@code threadCount} threads, starting at {@code firstThread}. */
    public CpuList assignRoundRobin(int firstThread, int threadCount) {
        List<Integer> assigned = new ArrayList<>();
        for (int i = 0; i < Math.min(threadCount, cpuIds.size()); i++) {
            assigned.add(cpuIds.get((firstThread + i) % cpuIds.size()));
        }
        return new CpuList(assigned);
    }

    /** Returns whether pinning is supported. The first call links the system calls. */
    public static boolean canPin() {
        return LibC.isSupportedArchitecture();
    }

    /** Pins the calling thread to the CPU at {@code threadIndex}, modulo the size. Threads that it starts inherit the affinity. */
    public void pin(int threadIndex) {
        if (isAny()) {
            return;
        }
        LibC.requireSupportedArchitecture("pinning");
        int cpu = cpuIds.get(threadIndex % cpuIds.size());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mask = arena.allocate(JAVA_LONG, CpuOptions.MAX_CPU_COUNT / Long.SIZE);
            mask.setAtIndex(JAVA_LONG, cpu / Long.SIZE, 1L << (cpu % Long.SIZE));
            LibC.checkResult(
                    LibC.syscall(LibC.SCHED_SETAFFINITY, 0, mask.byteSize(), mask.address(), 0, 0),
                    "cannot pin a thread to CPU " + cpu);
        }
    }

    /** Formats the list in the syntax of {@link #parse}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        int start = 0;
        for (int i = 1; i <= cpuIds.size(); i++) {
            if (i == cpuIds.size() || cpuIds.get(i) != cpuIds.get(i - 1) + 1) {
                text.add(cpuIds.get(start) + (i - 1 > start ? "-" + cpuIds.get(i - 1) : ""));
                start = i;
            }
        }
        return text.toString();
    }
}
