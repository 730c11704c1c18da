package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.measure.Samples;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.text.Units;

/** A relay changes the traffic in a known way, and the results must show it. */
@Isolated
class RelayedTrafficIT extends CommandTestBase {
    private Relay relay;

    @BeforeEach
    void startServerAndRelay() {
        relay = startRelay(startInProcessServer(""));
    }

    private List<Result> runThroughRelay(String options) {
        startInProcessClient(relay.getPort(), "-w 0 -E sleep --json ./run.json " + options)
                .assertExitCode(0);
        return readResults("run.json");
    }

    private Invocation runExpectingFailure(String options) {
        return startInProcessClient(relay.getPort(), "-w 0 -E sleep " + options).assertExitCode(1);
    }

    /** Applies a rule to the datagrams that carry messages. */
    private static Function<byte[], List<byte[]>> mapDataMessages(BiFunction<Long, byte[], List<byte[]>> rule) {
        return datagram -> Relay.getMessageNumber(datagram) < 0
                ? List.of(datagram)
                : rule.apply(Relay.getMessageNumber(datagram), datagram);
    }

    @Test
    void delayAppearsInEveryTrafficPattern() {
        relay.delayNs = 5 * Units.MILLISECOND_NS;
        List<Result> results = runThroughRelay("-n 60 --sweep test=tag_lat,get,tag_bw");

        assertThat(results.getFirst().number(Column.MEAN_US)).isGreaterThanOrEqualTo(5000);
        assertThat(results.getFirst().number(Column.P50_US)).isGreaterThan(4900);
        assertThat(results.getFirst().number(Column.MIN_US)).isLessThan(9000);
        assertThat(results.get(1).number(Column.P50_US)).isGreaterThan(9800);
        assertThat(results.get(1).number(Column.MIN_US)).isLessThan(18_000);
        assertThat(results.get(2).number(Column.ELAPSED_S)).isGreaterThanOrEqualTo(0.010);
        assertThat(results.get(2).columns()).containsEntry(Column.SENT, 60L).containsEntry(Column.RECEIVED, 60L);
    }

    @Test
    void acknowledgedStreamsWaitForThePeer() {
        relay.delayNs = 5 * Units.MILLISECOND_NS;
        writeFile("limits", "sync -t tag_sync_bw -O 2\nam -t am_bw -W 2\nget -t get_bw -O 2\n");

        assertThat(runThroughRelay("-n 20 -b ./limits"))
                .allSatisfy(
                        result -> assertThat(result.number(Column.ELAPSED_S)).isGreaterThanOrEqualTo(0.1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-t tag_bw -s 1K -n 500",
                "-t tag_bw -s 4K -n 200",
                "-t tag_lat -s 1K,1K -n 200",
                "-t stream_bw -s 1 -n 400k"
            })
    void payloadIsIncompressible(String options) throws IOException {
        ByteArrayOutputStream capturedBytes = new ByteArrayOutputStream();
        relay.chunkListener = (offset, chunk) -> capturedBytes.writeBytes(chunk);
        // A byte stream has a header for each window.
        runThroughRelay(options + " -O 1000");
        ByteArrayOutputStream deflated = new ByteArrayOutputStream();
        try (DeflaterOutputStream deflater = new DeflaterOutputStream(deflated)) {
            capturedBytes.writeTo(deflater);
        }

        assertThat(capturedBytes.size()).isGreaterThan(400_000);
        assertThat((double) deflated.size() / capturedBytes.size()).isGreaterThan(0.95);
    }

    @Test
    void maximumIncludesAnEarlyStallInAMillionIterations() {
        AtomicBoolean stalled = new AtomicBoolean();
        relay.chunkListener = (offset, chunk) ->
                LockSupport.parkNanos(offset > 10_000 && !stalled.getAndSet(true) ? 300 * Units.MILLISECOND_NS : 0);

        assertThat(runThroughRelay("-t tag_sync_bw -O 1000 -n 1M").getFirst().number(Column.MAX_US))
                .isGreaterThan(100_000);
    }

    @Test
    void pacedLatencyIncludesTheQueueingBehindAStall() {
        AtomicBoolean stalled = new AtomicBoolean();
        relay.chunkListener = (offset, chunk) ->
                LockSupport.parkNanos(offset > 1000 && !stalled.getAndSet(true) ? 400 * Units.MILLISECOND_NS : 0);

        Result result = runThroughRelay("-t tag_lat --rate 1000 -n 800").getFirst();

        // A quarter of the requests are due in the first half of the stall.
        assertThat(result.number(Column.P90_US)).isGreaterThan(200_000);
        assertThat(result.columns()).containsEntry(Column.ITERATIONS, 800L).containsEntry(Column.LATENCY_KIND, "rtt");
    }

    @Test
    void unreachableRateGetsAWarning() {
        assertThat(runThroughRelay("-t tag_lat --rate 1e8 --duration 50ms")
                        .getFirst()
                        .text(Column.NOTES))
                .contains("was not reached");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-t tag_bw", "-t put_lat", "-t stream_lat -r recv_data"})
    void flippedBitFailsWithItsMessageAndOffset(String test) {
        // A query of 16 bytes opens the round; each message then has a header of 8.
        long position = 16 + 6 * 108 + 8 + 42;
        relay.chunkListener = (offset, chunk) -> {
            if (position >= offset && position < offset + chunk.length) {
                chunk[(int) (position - offset)] ^= 1;
            }
        };

        assertThat(runExpectingFailure("-V -s 100 -n 10 " + test).getStdout())
                .contains("FAILED: on the server: message 7 is corrupt at byte 42");
    }

    @Test
    void tailLossIsCountedAndPrinted() {
        relay.toServer = mapDataMessages((number, datagram) -> number > 0 ? List.of() : List.of(datagram));
        Invocation run = startInProcessClient(relay.getPort(), "-x udp -t tag_bw -n 10 -w 0 -fv --json ./run.json")
                .assertExitCode(0);

        assertThat(readResults("run.json").getFirst().columns())
                .containsEntry(Column.ITERATIONS, 1L)
                .containsEntry(Column.LOST_PERCENT, 90.0);
        assertThat(run.getStderr()).contains("lost 9 (90%)");
    }

    @Test
    void reorderingAndDuplicatesAreNotLoss() {
        AtomicReference<byte[]> delayed = new AtomicReference<>();
        relay.toServer = mapDataMessages((number, datagram) -> {
            if (number == 2) {
                delayed.set(datagram);
                return List.of();
            }
            return number == 4
                    ? List.of(datagram, delayed.get())
                    : number > 7 ? List.of(datagram, datagram) : List.of(datagram);
        });

        assertThat(runThroughRelay("-x udp -t tag_bw -n 10 -V").getFirst().columns())
                .containsEntry(Column.LOST, 0L)
                .containsEntry(Column.REORDERED, 1L)
                .containsEntry(Column.DUPLICATED, 2L);
    }

    @Test
    void lateReplyIsNotMatchedToTheNextRequest() {
        AtomicReference<byte[]> late = new AtomicReference<>();
        relay.toServer = mapDataMessages((number, datagram) -> number == 1 ? List.of() : List.of(datagram));
        // Reply 3 arrives in place of reply 4, so both are lost, as is request 1.
        relay.toClient = mapDataMessages((number, datagram) -> {
            if (number == 3) {
                late.set(datagram);
                return List.of();
            }
            return List.of(number == 4 ? late.get() : datagram);
        });

        Result result = runThroughRelay("-x udp -t tag_lat -n 10 -V").getFirst();

        assertThat(result.number(Column.LOST)).isBetween(3.0, 5.0);
        assertThat(Samples.decode(result.histogram()).getTotalCount()).isEqualTo((long) result.number(Column.RECEIVED));
    }

    @Test
    void lostControlDatagramsAreRetransmitted() {
        AtomicInteger controlCount = new AtomicInteger();
        relay.toServer = datagram -> Relay.getMessageNumber(datagram) < 0
                        && (controlCount.incrementAndGet() <= 3 || controlCount.get() % 2 == 0)
                ? List.of()
                : List.of(datagram);

        assertThat(runThroughRelay("-x udp -t tag_bw -n 10").getFirst().number(Column.RECEIVED))
                .isEqualTo(10);
    }

    @Test
    void datagramWithoutTheSessionMarkIsNotCounted() {
        relay.toServer = mapDataMessages((number, datagram) -> {
            datagram[0] ^= (byte) (number < 4 ? 1 : 0);
            return List.of(new byte[0], new byte[] {1, 2, 3}, Arrays.copyOf(datagram, datagram.length - 1), datagram);
        });

        assertThat(runThroughRelay("-x udp -t tag_bw -n 10").getFirst().columns())
                .containsEntry(Column.RECEIVED, 6L)
                .containsEntry(Column.DUPLICATED, 0L);
    }

    @Test
    void totalLossIsAFailure() {
        relay.toServer = mapDataMessages((number, datagram) -> List.of());

        assertThat(runExpectingFailure("-x udp -t tag_bw -n 10").getStdout())
                .contains("FAILED: no message arrived, of 10 sent; other datagrams pass");
    }

    @Test
    void mtuBlackHoleIsNamed() {
        relay.toServer = datagram -> datagram.length > 1300 ? List.of() : List.of(datagram);

        assertThat(runExpectingFailure("-x udp -t tag_lat -s 1400 -n 2").getStdout())
                .contains("packets larger than its MTU; try -s 1200");
    }
}
