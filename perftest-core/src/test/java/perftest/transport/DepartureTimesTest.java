package perftest.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.agrona.UnsafeApi;
import org.junit.jupiter.api.Test;
import perftest.plan.TestPlan;
import perftest.spec.Role;
import perftest.transport.hot.Links;
import perftest.workload.Specialization;

/** A paced datagram's timestamp is taken at its own system call, so earlier work in the sender does not count as jitter. */
class DepartureTimesTest {
    private static final long HEADER = MessageHeader.of(1, 0, Long.BYTES);
    private static final long WRITE_NS = 100;

    private final List<Long> bodies = new ArrayList<>();
    private long nowNs;

    private final Wire wire = new Wire() {
        @Override
        public int write(long address, int length) {
            bodies.add(UnsafeApi.getLong(address + length - Long.BYTES));
            nowNs += WRITE_NS;
            return length;
        }

        @Override
        public long writeVectors(long vectors, int count) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int read(long address, int capacity) {
            return 0;
        }

        @Override
        public void sleep(boolean forInput, boolean forOutput, int timeoutMs) {}

        @Override
        public void close() {}
    };

    @Test
    void onlyStampedDatagramsGetTheirSendTime() {
        try (Link link = openLink()) {
            link.begin(HEADER);
            link.writeTimestamped(7);
            nowNs = 5000;
            link.begin(HEADER);
            link.writeTimestamped(-1);
            link.flush();
            link.begin(HEADER);
            link.writeLong(Long.MAX_VALUE);
            link.flush();
        }
        assertThat(bodies).containsExactly(5000L << 32 | 7, (5000 + WRITE_NS) << 32 | 0xFFFF_FFFFL, Long.MAX_VALUE);
    }

    private Link openLink() {
        DatagramPath path = new DatagramPath(null, InetAddress.getLoopbackAddress(), true, false);
        return Specialization.of(
                        TestPlan.parse("-x udp -t tag_bw --rate 10").getPrimaryFlow(),
                        Role.INITIATOR,
                        new Route("", "test", false, false))
                .newFactory(LinkFactory.class, Links.class)
                .open(new Medium.Datagrams(wire, 1, path), new WaitContext(true, () -> nowNs));
    }
}
