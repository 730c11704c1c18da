package perftest.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;
import org.junit.jupiter.api.Test;
import perftest.plan.TestPlan;
import perftest.platform.jvm.JitFlag;
import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Failure;
import perftest.spec.Role;
import perftest.spec.Side;
import perftest.transport.hot.Links;
import perftest.workload.Specialization;
import perftest.workload.hot.PayloadPattern;

/** Data written in any chunks is read back unchanged, across every ring wrap-around and any split of a stream. */
class LinkPropertiesTest {
    private static final long ARRAY_BASE = BufferUtil.ARRAY_BASE_OFFSET;
    private static final int RING_BYTES = 4096;
    private static final int SMALL_MESSAGES = 2000;

    private static SpecializingLoader code(String options) {
        return Specialization.of(
                TestPlan.parse(options).getPrimaryFlow(), Role.INITIATOR, new Route("", "test", true, false));
    }

    private static Link open(RingPair pair, Side side, String options) {
        return pair.link(side, code(options), false, new WaitContext(true, () -> 0));
    }

    @Provide
    Arbitrary<List<Integer>> lengths() {
        return Arbitraries.oneOf(
                        Arbitraries.integers().between(0, 130),
                        Arbitraries.integers().between(0, RingPair.OUTBOX_BYTES))
                .list()
                .ofMinSize(1)
                .ofMaxSize(60);
    }

    @Property(seed = "7", tries = 150)
    void ringsRoundTripAnyMessages(@ForAll("lengths") List<Integer> lengths, @ForAll long seed, @ForAll boolean small) {
        try (RingPair pair = new RingPair(RING_BYTES)) {
            Link sender = open(pair, Side.CLIENT, small ? "-s 8" : "-s 1K");
            CompletableFuture<Void> sent =
                    CompletableFuture.runAsync(() -> send(sender, lengths, seed, pair.outbox(Side.CLIENT)));
            receive(open(pair, Side.SERVER, small ? "-s 8" : "-s 1K"), lengths, seed);
            sent.join();
        }
    }

    /** The specialization for small streams: no zero-copy, records in both slots and ring, and a reader that may back off. */
    @Property(seed = "9", tries = 100)
    void smallMessageRingsRoundTripAnyWindowSize(
            @ForAll @IntRange(max = JitFlag.SMALL_BYTES) int length,
            @ForAll @IntRange(min = 1, max = 200) int window,
            @ForAll boolean backsOff) {
        SpecializingLoader code = Specialization.of(
                TestPlan.parse("-x shm -t tag_bw -s 8").getPrimaryFlow(),
                Role.INITIATOR,
                new Route("", "inline", false, false));
        try (RingPair pair = new RingPair(RING_BYTES);
                NativeMemory receiveBuffer = new NativeMemory(JitFlag.SMALL_BYTES)) {
            Link sender = pair.link(Side.CLIENT, code, false, new WaitContext(true, () -> 0));
            Link receiver = pair.link(Side.SERVER, code, backsOff, new WaitContext(true, () -> 0));
            CompletableFuture<Void> sent = CompletableFuture.runAsync(() -> {
                for (int number = 1; number <= SMALL_MESSAGES; number++) {
                    PayloadPattern.fill(PayloadPattern.computeSeed(number, 0), null, pair.outbox(Side.CLIENT), length);
                    sender.send(MessageHeader.of(1, number, length), null, pair.outbox(Side.CLIENT), length);
                    if (number % window == 0 || number == SMALL_MESSAGES) {
                        sender.flush();
                    }
                }
            });
            for (int number = 1; number <= SMALL_MESSAGES; number++) {
                assertThat(awaitHeader(receiver)).isEqualTo(MessageHeader.of(1, number, length));
                receiver.read(null, receiveBuffer.address(), length);
                assertThat(PayloadPattern.findMismatch(
                                PayloadPattern.computeSeed(number, 0), 0, null, receiveBuffer.address(), length))
                        .isNegative();
            }
            sent.join();
        }
    }

    private static long awaitHeader(Link link) {
        long header;
        for (long spins = 0; (header = link.poll()) == MessageHeader.NONE; spins++) {
            link.idle(spins, 0);
        }
        return header;
    }

    @Test
    void stalePayloadAndSlotsAreNotReadAsRecords() {
        try (RingPair pair = new RingPair(RING_BYTES)) {
            Link sender = open(pair, Side.CLIENT, "-s 1K");
            Link receiver = open(pair, Side.SERVER, "-s 1K");
            int lines = RING_BYTES / RingLayout.CACHE_LINE_BYTES;
            // Each payload word equals the slot word of a later record.
            sender.begin(MessageHeader.of(1, 0, 0));
            for (int word = 2; word < 32 * 8; word++) {
                sender.writeLong((long) (word / 8 + 2) << 32 | RingLayout.IS_INLINE | Long.BYTES);
            }
            sender.flush();
            receiver.poll();
            receiver.consume(receiver.available(Long.MAX_VALUE));

            for (int message = 1; message <= 2 * lines; message++) {
                assertThat(receiver.poll()).isEqualTo(MessageHeader.NONE);
                sender.begin(MessageHeader.of(1, message, 0));
                sender.flush();
                assertThat(receiver.poll()).isEqualTo(MessageHeader.of(1, message, 0));
            }
        }
    }

    @Test
    void receivedZeroCopySegmentsAreReadWithoutWaiting() {
        try (RingPair pair = new RingPair(RING_BYTES)) {
            Link sender = open(pair, Side.CLIENT, "-s 1K");
            WaitContext waitContext = new WaitContext(true, () -> 0);
            Link receiver = pair.link(Side.SERVER, code("-s 1K"), false, waitContext);
            sender.begin(MessageHeader.of(1, 0, 300));
            for (int segment = 0; segment < 3; segment++) {
                sender.sendZeroCopy(pair.outbox(Side.CLIENT), 100);
            }
            receiver.poll();
            receiver.read(new byte[300], ARRAY_BASE, 300);

            assertThat(waitContext.getInputWaitCount()).isZero();
        }
    }

    @Test
    void outOfBoundsReferenceIsRejected() {
        try (RingPair pair = new RingPair(RING_BYTES)) {
            Link sender = open(pair, Side.CLIENT, "-s 1K");
            Link receiver = open(pair, Side.SERVER, "-s 1K");
            sender.begin(MessageHeader.of(1, 0, 8));
            sender.sendZeroCopy(pair.outbox(Side.CLIENT) + RingPair.OUTBOX_BYTES - 4, 8);
            receiver.poll();

            assertThatThrownBy(receiver::readLong)
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("invalid ring reference");
        }
    }

    @Property(seed = "8", tries = 150)
    void streamsRoundTripWithPartialIo(
            @ForAll("lengths") List<Integer> lengths, @ForAll long seed, @ForAll boolean unstaged) {
        Wire wire = new PartialIoWire(new Random(seed));
        try (NativeMemory sendBuffer = new NativeMemory(RingPair.OUTBOX_BYTES);
                Link link = code("-s 1K")
                        .newFactory(LinkFactory.class, Links.class)
                        .open(new Medium.ByteStream(wire, unstaged), new WaitContext(true, () -> 0))) {
            send(link, lengths, seed, sendBuffer.address());
            receive(link, lengths, seed);
        }
    }

    @Property(seed = "10", tries = 100)
    void controlMessagesDoNotOverwriteTheLastPostedBuffer(
            @ForAll @IntRange(min = 2048, max = 6000) int length, @ForAll long seed) {
        Random random = new Random(seed);
        try (NativeMemory memory = new NativeMemory(3L * RingPair.OUTBOX_BYTES);
                Link link = code("-s 8K")
                        .newFactory(LinkFactory.class, Links.class)
                        .open(
                                new Medium.ByteStream(new PartialIoWire(random), false),
                                new WaitContext(true, () -> 0))) {
            long sendBuffer = memory.address() + Link.HEADROOM;
            long[] receiveBuffers = {sendBuffer + RingPair.OUTBOX_BYTES, sendBuffer + 2L * RingPair.OUTBOX_BYTES};
            int[] controlMessageCounts = random.ints(8, 0, 3).toArray();
            for (int number = 0; number < controlMessageCounts.length; number++) {
                PayloadPattern.fill(number, null, sendBuffer, length);
                link.begin(MessageHeader.of(1, number, length));
                link.sendFramed(sendBuffer, length);
                for (int i = 0; i < controlMessageCounts[number]; i++) {
                    link.begin(MessageHeader.of(2, i, Long.BYTES));
                    link.writeLong(seed);
                    link.flush();
                }
            }
            link.postReceiveBuffer(receiveBuffers[0], length);
            for (int number = 0; number < controlMessageCounts.length; number++) {
                assertThat(awaitHeader(link)).isEqualTo(MessageHeader.of(1, number, length));
                link.read(null, receiveBuffers[number % 2], length);
                link.postReceiveBuffer(receiveBuffers[1 - number % 2], length);
                for (int i = 0; i < controlMessageCounts[number]; i++) {
                    assertThat(awaitHeader(link)).isEqualTo(MessageHeader.of(2, i, Long.BYTES));
                    assertThat(link.readLong()).isEqualTo(seed);
                }
                assertThat(PayloadPattern.findMismatch(number, 0, null, receiveBuffers[number % 2], length))
                        .isNegative();
            }
            assertThat(link.getReceivedCount()).isEqualTo(link.getSentCount());
        }
    }

    private static byte[] body(int length, long seed) {
        byte[] bytes = new byte[length];
        new Random(seed + length).nextBytes(bytes);
        return bytes;
    }

    private static void send(Link link, List<Integer> lengths, long seed, long sendBuffer) {
        Random random = new Random(seed);
        for (int length : lengths) {
            link.reclaimZeroCopyBuffers();
            UnsafeApi.copyMemory(body(length, seed), ARRAY_BASE, null, sendBuffer, length);
            int cut = random.nextInt(length + 1);
            link.send(MessageHeader.of(1, 0, length), null, sendBuffer, cut);
            if (random.nextBoolean()) {
                link.sendZeroCopy(sendBuffer + cut, length - cut);
            } else {
                link.write(null, sendBuffer + cut, length - cut);
            }
            if (random.nextBoolean()) {
                link.flush();
            }
        }
        link.flush();
    }

    private static void receive(Link link, List<Integer> lengths, long seed) {
        try (NativeMemory receiveBuffer = new NativeMemory(RingPair.OUTBOX_BYTES)) {
            for (int length : lengths) {
                long header = awaitHeader(link);
                byte[] bytes = new byte[length];
                link.read(bytes, ARRAY_BASE, length / 3);
                link.read(null, receiveBuffer.address(), length - length / 3);
                UnsafeApi.copyMemory(
                        null, receiveBuffer.address(), bytes, ARRAY_BASE + length / 3, length - length / 3);

                assertThat(header).isEqualTo(MessageHeader.of(1, 0, length));
                assertThat(bytes).isEqualTo(body(length, seed));
            }
        }
    }

    /** A loopback wire whose reads and writes transfer a random number of bytes, often 0. */
    private record PartialIoWire(Random random, ArrayDeque<Byte> bytes) implements Wire {
        PartialIoWire(Random random) {
            this(random, new ArrayDeque<>());
        }

        private int pickRandomLength(long most) {
            return (int) Math.min(most, random.nextInt(random.nextBoolean() ? 10 : 3000));
        }

        private void take(long address, long length) {
            LongStream.range(0, length).forEach(i -> bytes.add(UnsafeApi.getByte(address + i)));
        }

        @Override
        public int write(long address, int length) {
            int count = pickRandomLength(length);
            take(address, count);
            return count;
        }

        @Override
        public long writeVectors(long vectors, int count) {
            long maxBytes = pickRandomLength(Long.MAX_VALUE);
            long writtenBytes = 0;
            for (long at = vectors; at < vectors + (long) count * VECTOR_BYTES; at += VECTOR_BYTES) {
                long length = Math.min(maxBytes - writtenBytes, UnsafeApi.getLong(at + Long.BYTES));
                take(UnsafeApi.getLong(at), length);
                writtenBytes += length;
            }
            return writtenBytes;
        }

        @Override
        public int read(long address, int capacity) {
            int count = pickRandomLength(Math.min(capacity, bytes.size()));
            IntStream.range(0, count).forEach(i -> UnsafeApi.putByte(address + i, bytes.remove()));
            return count;
        }

        @Override
        public void sleep(boolean forInput, boolean forOutput, int timeoutMs) {}

        @Override
        public void close() {}
    }
}
