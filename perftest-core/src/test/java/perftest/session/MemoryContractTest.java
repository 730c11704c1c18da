package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.plan.TestPlan;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.spec.MemoryType;
import perftest.spec.TestSpec;
import perftest.text.Units;
import perftest.transport.WaitContext;
import perftest.workload.Allocation;

/** The guarantees of every transport, with buffers from a memory provider. */
class MemoryContractTest extends MatrixContract {
    Stream<String> stagedMemoryPassesVerification() {
        return selectCases(
                CaseMatrix.of(List.of("-V -m async", "-V -m host,async", "-V -m async-shared", "-m async,heap"))
                        .cross(List.of(
                                "-t tag_lat -s 9000",
                                "-t tag_lat -s 0",
                                "-t tag_lat -s 30 --reply-size 3000 --rate 20k",
                                "-t tag_bw -s 50",
                                "-t am_lat -s 3,500 -i 1000",
                                "-t stream_bw -s 100K",
                                "-t put_lat -s 100",
                                "-t get_bw -s 3000",
                                "-t tag_lat -s 3000 -u 3",
                                "-t put_lat --size-mix 1:1,3000:1 -u 3",
                                "-t tag_bw --size-mix 1:1,3000:1 -u 3 --connections 3",
                                "-t tag_bw -s 100K --connections 3",
                                "-t connect_lat -s 200 -n 9")),
                ALL_TRANSPORTS);
    }

    @ParameterizedTest
    @MethodSource
    void stagedMemoryPassesVerification(String options) {
        assertContract(options);
    }

    /** The set-up fills the send slots, and the final check reads one message back. Both are under 200 messages' worth. */
    @ParameterizedTest
    @CsvSource({
        "'-m async,host',0,1,0",
        "'-m host,async',1,0,0",
        "'-m async,host --fresh',1,1,0",
        "'-m async,host --connections 4',0,1,0",
        "'-m host,async --connections 4',1,0,0",
        "'-m async,host --connections 4 --fresh',1,1,0",
        "'-m async,host -t connect_lat --fresh',2,2,0",
        "-m async-shared -x shm,0,0,1",
        "-m async-shared -x shm -u 7,0,0,1",
        "-m async-shared -x shm --fresh,2,1,0",
        "-m async-shared -x shm -t tag_lat --fresh,2,0,2"
    })
    void eachMessageIsCopiedTheExpectedNumberOfTimes(String options, long inCount, long outCount, long peerCount) {
        List<AtomicLong> counters = List.of(AsyncMemory.BYTES_IN, AsyncMemory.BYTES_OUT, AsyncMemory.PEER_BYTES);
        counters.forEach(counter -> counter.set(0));

        Result result = assertContract("-t tag_bw -s 1000 -n 200 " + options);

        assertThat(result.text(Column.PROTOCOL).equals("peer-copy")).isEqualTo(peerCount > 0);

        assertThat(counters.stream().map(counter -> counter.get() / 200_000))
                .containsExactly(inCount, outCount, peerCount);
    }

    @Test
    void buffersAndMappingsAreClosed() {
        assertContract("-m async-shared -x shm -T 2");
        // The server has released the previous test before it runs this one.
        assertContract("-x shm");

        assertThat(AsyncMemory.OPEN_COUNT).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-m host,corrupting -V|is corrupt at byte 5",
                "-m corrupting,host -V|is corrupt at byte 5",
                "-m host,corrupting|is corrupt at byte 5",
                "-m host,corrupting -V --connections 2|is corrupt at byte 5",
                "-m host,throwing|memory provider throwing failed"
            })
    void faultyProviderFailsOnlyItsTest(String options, String reason) {
        Result result = builtIn.client
                .runAll(new TestSpec(parseSpec("-t tag_bw -s 100 " + options).settings()))
                .getFirst();

        assertThat(result.status()).isEqualTo(Status.FAILED);
        assertThat(result.text(Column.REASON)).contains(reason);
        assertContract("-m async");
    }

    /** The copy returns after the link's memory is unmapped, so a worker that continued would crash the JVM. */
    @ParameterizedTest
    @ValueSource(strings = {"-x shm", "-x tcp --reverse"})
    void hangingProviderFailsOnlyItsTest(String options) {
        try (Loopback loopback = new Loopback(shmDirectory, Units.SECOND_NS)) {
            Result result = loopback.client.run(TestSpec.parse("-t tag_bw -w 0 -n 70 -m hanging,host " + options));
            AsyncMemory.Hanging.RESUME.release();

            assertThat(result.status()).isEqualTo(Status.FAILED);
            assertThat(result.text(Column.REASON)).contains("memory provider hanging did not return within 1s");
            assertThat(loopback.client
                            .run(TestSpec.parse("-w 0 -n 70 -m async"))
                            .status())
                    .isEqualTo(Status.OK);
        }
    }

    @Test
    void incompleteCopyTimesOut() {
        AtomicLong nowNs = new AtomicLong();
        WaitContext waitContext = new WaitContext(false, () -> nowNs.addAndGet(Units.SECOND_NS));

        try (Allocation allocation = new Allocation(new MemoryType("stalling"), 8, 0, false, waitContext, null)) {
            assertThatThrownBy(allocation::awaitCopies).hasMessageContaining("stalling did not complete a copy");
        }
    }

    @Test
    void serverRejectsUnknownProviderByName() {
        assertThatThrownBy(() -> TestPlan.parseShared(Map.of("memory", "nonesuch")))
                .hasMessageContaining("unknown memory type")
                .hasMessageContaining("nonesuch");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-t fadd", "-t stream_bw -r recv_data", "-x opencl"})
    void testsThatCannotStageAreSkipped(String options) {
        assertThat(isApplicable(options)).isTrue();
        assertThat(isApplicable(options + " -m async")).isFalse();
    }
}
