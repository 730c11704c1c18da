package perftest.platform.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The fake cores have IDs that no machine has, so their locks cannot conflict with a real run. */
class CoreAllocatorTest {
    private static final CpuList ALL = CpuList.parse("8000-8015");

    /** Four cores of two CPUs each; the last two share a separate cache. */
    private static CoreAllocator createAllocator(Predicate<Core> busy) {
        return new CoreAllocator(
                IntStream.range(8000, 8004)
                        .mapToObj(id -> new Core(new CpuList(List.of(id, id + 8)), id < 8002 ? "first" : "second", 1))
                        .toList(),
                busy);
    }

    private static List<Integer> claimCpus(CoreAllocator allocator, int threads, Set<Integer> excludedCpus) {
        try (CoreAllocator.Claim claim = allocator.claim(Collections.nCopies(threads, ALL), excludedCpus)) {
            return claim.cpus();
        }
    }

    @Test
    void assignsSeparateCoresBeforeSmtSiblings() {
        assertThat(claimCpus(createAllocator(core -> false), 2, Set.of())).containsExactly(8000, 8001);
        assertThat(claimCpus(createAllocator(core -> false), 6, Set.of()))
                .containsExactly(8000, 8001, 8002, 8003, 8008, 8009);
        assertThat(claimCpus(createAllocator(core -> false), 9, Set.of())).isEmpty();
    }

    @Test
    void pairSharesIdleCacheAndAvoidsExcludedCores() {
        assertThat(claimCpus(createAllocator(core -> core.getId() == 8001), 2, Set.of()))
                .containsExactly(8002, 8003);
        assertThat(claimCpus(createAllocator(core -> false), 1, Set.of(8008))).containsExactly(8001);
    }

    @Test
    void concurrentRunGetsDifferentCoresAndReusesThem() {
        CoreAllocator second = createAllocator(core -> false);
        try (CoreAllocator.Claim first = createAllocator(core -> false).claim(List.of(ALL, ALL), Set.of())) {
            assertThat(claimCpus(second, 2, Set.of())).hasSize(2).doesNotContainAnyElementsOf(first.cpus());
        }
        assertThat(claimCpus(second, 2, Set.of())).containsExactly(8002, 8003);
    }

    @Test
    void respectsPermittedCpusAndPrefersFastCores() {
        CoreAllocator hybrid = new CoreAllocator(
                List.of(
                        new Core(CpuList.parse("8000"), "", 0),
                        new Core(CpuList.parse("8001"), "", 9),
                        new Core(CpuList.parse("8002"), "", 9)),
                core -> false);

        try (CoreAllocator.Claim claim = hybrid.claim(List.of(CpuList.parse("8002"), ALL), Set.of())) {
            assertThat(claim.cpus()).containsExactly(8002, 8001);
        }
    }
}
