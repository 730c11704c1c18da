package perftest.transport;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.plan.Applicability;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Role;
import perftest.workload.BufferSlots;

/** Only some CPUs suffer from 4K aliasing, so this checks the addresses and not the speed. */
class BufferAddressesTest {
    private static final int MIN_DISTANCE_BYTES = 512;

    private static void assertNoAliasing(long from, long to) {
        assertThat(Math.floorMod(to - from, NativeMemory.PAGE_BYTES))
                .as("%d to %d", from, to)
                .matches(distance -> distance == 0 || distance >= MIN_DISTANCE_BYTES);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"-s 2K", "-s 4K", "-s 9000", "-s 64K", "-s 300000", "-s 4K -x uds", "-s 9000 -x udp", "-s 4K:4"})
    void socketBuffersAvoid4kAliasing(String options) {
        FlowPlan flow = TestPlan.parse(options).getPrimaryFlow();
        Route route = new Route("direct", "user-buffer", true, false);
        BufferSlots slots = BufferSlots.ofSender(flow, Role.INITIATOR);
        int headers = flow.isLossy() ? Applicability.DATAGRAM_OVERHEAD : MessageHeader.BYTES;
        long receiveOffset = PageOffsets.getOffset(true, route, false);

        for (int slot = 0; slot < slots.count(); slot++) {
            long sendOffset = PageOffsets.getOffset(true, route, true) + slot * slots.strideBytes();
            assertNoAliasing(sendOffset, headers);
            assertNoAliasing(sendOffset, PageOffsets.SEND_STAGING + headers);
        }
        assertNoAliasing(PageOffsets.SEND_STAGING, 0);
        assertNoAliasing(0, PageOffsets.RECEIVE_STAGING);
        assertNoAliasing(headers, receiveOffset);
        assertNoAliasing(PageOffsets.RECEIVE_STAGING + headers, receiveOffset);
    }

    @Test
    void sharedMemoryBuffersAvoid4kAliasing() {

        Route ring = new Route("", "ring", false, false);
        Route mapped = new Route("", "mapped", false, true);
        int payload = MessageHeader.BYTES;

        assertNoAliasing(PageOffsets.getOffset(false, ring, true), payload);
        assertNoAliasing(payload, PageOffsets.getOffset(false, ring, false));
        assertNoAliasing(PageOffsets.getOffset(false, mapped, true), 0);
        assertNoAliasing(0, PageOffsets.getOffset(false, mapped, false));
    }
}
