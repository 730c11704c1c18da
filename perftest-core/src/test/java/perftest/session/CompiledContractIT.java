package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.TestSpec;

/** The contract after warm-up, in a JVM of its own with the launcher's compiler options. The other suites have no C2. */
class CompiledContractIT extends Contract {
    private static final String ALLOCATION_TEST = "-n 20k -w 1 -O 1 --counters ";

    /** Reading the counters allocates about 1 KiB per trial. The rest is one 16-byte object per 300 iterations. */
    private static final long MAX_ALLOCATED_BYTES = 2048;

    /** C1 has no escape analysis, and a pool grows once, so the first trials may allocate. */
    private static final int MAX_TRIALS = 10;

    private static List<Long> getAllocatedBytes(Result result) {
        double messageCount = result.number(Column.RATE_MSG_S) * result.number(Column.ELAPSED_S);
        assertThat(result.columns()).containsKeys(Column.CLIENT_ALLOCATED_BYTES, Column.SERVER_ALLOCATED_BYTES);
        return Stream.of(Column.CLIENT_ALLOCATED_BYTES, Column.SERVER_ALLOCATED_BYTES)
                .map(column -> Math.round(result.number(column) * messageCount))
                .toList();
    }

    /** A loop that allocates in its steady state exceeds the bound in every trial. */
    private static void assertAllocatesNothing(String options) {
        List<Long> allocatedBytes;
        int trialCount = 0;
        do {
            allocatedBytes = getAllocatedBytes(assertContract(ALLOCATION_TEST + options));
        } while (allocatedBytes.stream().anyMatch(bytes -> bytes > MAX_ALLOCATED_BYTES) && ++trialCount < MAX_TRIALS);
        assertThat(allocatedBytes).allMatch(bytes -> bytes <= MAX_ALLOCATED_BYTES);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-t tag_lat -x shm",
                "-t tag_bw -s 5000 -V -x tcp",
                "-t tag_bw --rate 100k -x udp",
                "-t tag_bw --size-mix 64:14,1K:5,9K:1 -u 5 -V -x shm",
                "-t tag_lat -x queue"
            })
    void warmLoopAllocatesNothing(String options) {
        assertAllocatesNothing(options);
    }

    @Test
    void allocationBoundDetectsOneObjectPer100Writes() {
        AtomicInteger writeCount = new AtomicInteger();
        AtomicReference<Object> sink = new AtomicReference<>();
        MemoryTransport.onWrite = () -> {
            if (writeCount.incrementAndGet() % 100 == 0) {
                sink.set(new Object());
            }
        };

        try {
            Result result = builtIn.client.run(new TestSpec(
                    parseSpec(ALLOCATION_TEST + "-t tag_bw -x memory").settings()));

            assertThat(getAllocatedBytes(result).getFirst()).isGreaterThan(MAX_ALLOCATED_BYTES);
        } finally {
            MemoryTransport.onWrite = () -> {};
        }
    }

    static Stream<String> everyWarmLoopAllocatesNothing() {
        return Stream.concat(
                CaseMatrix.of(List.of("-t tag_lat", "-t tag_bw", "-t tag_bw -s 5000 -V"))
                        .cross(BUILT_IN_TRANSPORTS)
                        .toOptions(),
                Stream.of(
                        "-x tcp -t tag_lat --io epoll",
                        "-x udp -t tag_lat --size-mix 64:3,9K:1 -u 5",
                        "-x tcp -t tag_bw --size-mix 64:3,9K:1 -u 5 --connections 20",
                        "-x tcp -t tag_lat --connections 200",
                        "-x uds -t tag_bw --connections 200"));
    }

    @Tag("stress")
    @ParameterizedTest
    @MethodSource
    void everyWarmLoopAllocatesNothing(String options) {
        assertAllocatesNothing(options);
    }

    /** Each kind of loop and each copy routine that the allocation tests do not reach. */
    static Stream<String> compiledLoopDelivers() {
        return Stream.concat(
                CaseMatrix.of(List.of("-t tag_bw -s 3M -n 5", "-t tag_bw -s 8 -n 100k", "-t tag_bw -s 5000 -V"))
                        .cross(BUILT_IN_TRANSPORTS)
                        .filter(Contract::isApplicable)
                        .toOptions(),
                Stream.of(
                        "-x shm -t stream_bw -s 33 -V -n 100k",
                        "-x shm -t tag_lat -s 64K -V --fresh",
                        "-x shm -t put_lat -V -w 100",
                        "-x shm -t cswap -n 100k",
                        "-x tcp -t get_bw -s 200K -V",
                        "-x tcp -t tag_sync_lat --rate 20k"));
    }

    @Tag("stress")
    @ParameterizedTest
    @MethodSource
    void compiledLoopDelivers(String options) {
        assertContract("-n 2000 -w 1 " + options);
    }
}
