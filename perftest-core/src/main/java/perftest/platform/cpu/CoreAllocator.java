package perftest.platform.cpu;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** Allocates cores to the threads of local tests, avoiding the cores of any other run. */
public final class CoreAllocator {
    private static final long LOAD_SAMPLE_NS = 4 * CpuTimes.TICK_NS;

    /**
     * A run reserves a core by locking one byte of {@code /dev/full}, which every user may open. The lock leaves no file and ends
     * with the process. The channel stays open, since closing any descriptor of the file releases all its locks.
     */
    private static final @Nullable FileChannel LOCKS = openLocks();

    /** In order of preference. */
    private final List<Core> cores;

    /** One CPU per thread, in thread order. The cores stay reserved until {@link #close}. */
    public record Claim(List<Integer> cpus, List<FileLock> locks) implements AutoCloseable {
        public static final Claim NONE = new Claim(List.of(), List.of());

        @Override
        public void close() {
            CloseHelper.quietCloseAll(locks);
        }
    }

    CoreAllocator(List<Core> cores, Predicate<Core> busy) {
        Map<String, Integer> idleByCache = new HashMap<>();
        List<String> caches = cores.stream().map(Core::cache).distinct().toList();
        cores.forEach(core -> idleByCache.merge(core.cache(), busy.test(core) ? 0 : 1, Integer::sum));
        this.cores = new ArrayList<>(cores);
        // Cores that share a cache are adjacent, so that a thread pair shares one. Core 0 handles many interrupts.
        this.cores.sort(Comparator.comparing(busy::test)
                .thenComparingLong(core -> -core.capacity())
                .thenComparingInt(core -> -idleByCache.getOrDefault(core.cache(), 0))
                .thenComparingInt(core -> caches.indexOf(core.cache()))
                .thenComparing(core -> core.getId() == 0));
    }

    /** With more than two CPUs, samples their load for {@link #LOAD_SAMPLE_NS} to find the idle cores. */
    public static CoreAllocator forCpus(Set<Integer> cpus) {
        if (cpus.size() <= 2) {
            return new CoreAllocator(Core.readTopology(cpus), core -> false);
        }
        long startNs = System.nanoTime();
        CpuTimes before = CpuTimes.read();
        List<Core> cores = Core.readTopology(cpus);
        // Runs in different containers cannot see each other's locks, so ties are broken randomly.
        Collections.shuffle(cores);
        LockSupport.parkNanos(startNs + LOAD_SAMPLE_NS - System.nanoTime());
        CpuTimes after = CpuTimes.read();
        long halfNs = (System.nanoTime() - startNs) / 2;
        return new CoreAllocator(
                cores,
                core -> core.cpus().getCpuIds().stream()
                        .anyMatch(cpu -> after.getIdleNs(cpu) - before.getIdleNs(cpu) < halfNs));
    }

    /**
     * Assigns each thread a separate core or, when none is left, an SMT sibling of an assigned one.
     *
     * @param threads the permitted CPUs of each thread
     * @param excludedCpus CPUs whose cores must not be assigned
     * @return {@link Claim#NONE} if there are too few CPUs
     */
    public Claim claim(List<CpuList> threads, Set<Integer> excludedCpus) {
        Claim claim = new Claim(new ArrayList<>(), new ArrayList<>());
        List<Core> reserved = new ArrayList<>();
        List<Core> free = new ArrayList<>(cores);
        free.removeIf(core -> !Collections.disjoint(core.cpus().getCpuIds(), excludedCpus));
        for (CpuList usable : threads) {
            Optional<Integer> cpu = reserveCore(free, usable, reserved, claim);
            for (Core core : reserved) {
                cpu = cpu.or(() -> findUnusedCpu(core, usable, claim));
            }
            if (cpu.isEmpty()) {
                claim.close();
                return Claim.NONE;
            }
            claim.cpus.add(cpu.get());
        }
        // The next test gets the same cores, so that the results of a run are comparable.
        cores.removeIf(core -> reserved.stream().anyMatch(each -> each.getId() == core.getId()));
        cores.addAll(0, reserved);
        return claim;
    }

    private static Optional<Integer> reserveCore(List<Core> free, CpuList usable, List<Core> reserved, Claim claim) {
        for (Iterator<Core> candidates = free.iterator(); candidates.hasNext(); ) {
            Core core = candidates.next();
            Optional<Integer> cpu = findUnusedCpu(core, usable, claim);
            if (cpu.isPresent()) {
                candidates.remove();
                if (tryLock(core, claim)) {
                    reserved.add(core);
                    return cpu;
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<Integer> findUnusedCpu(Core core, CpuList usable, Claim claim) {
        return core.cpus().getCpuIds().stream()
                .filter(cpu -> usable.getCpuIds().contains(cpu) && !claim.cpus.contains(cpu))
                .findFirst();
    }

    /** Fails if locking is unavailable, since concurrent runs would then all pick the same cores. */
    private static boolean tryLock(Core core, Claim claim) {
        try {
            FileLock tryLock = LOCKS == null ? null : LOCKS.tryLock(core.getId(), 1, false);
            return tryLock != null && claim.locks.add(tryLock);
        } catch (IOException | OverlappingFileLockException e) {
            return false;
        }
    }

    private static @Nullable FileChannel openLocks() {
        try {
            return FileChannel.open(Path.of("/dev/full"), StandardOpenOption.WRITE);
        } catch (IOException e) {
            return null;
        }
    }
}
