package perftest.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.text.Units;
import perftest.workload.FlowRoutes;

class SegmentPlanTest {
    @ParameterizedTest
    @CsvSource({
        "-s 48,1G,inline",
        "-s 49,1G,ring",
        "-s 1M,1G,ring",
        "-s 1M -V,1G,ring",
        "-t tag_bw -s 1M,1G,ring",
        "-s 48 --fresh,1G,inline",
        "-s 49 --fresh,1G,in-place",
        "-s 1M --fresh -V,1G,ring",
        "-s 1M --fresh -D bcopy,1G,ring",
        "-s 1M --fresh -D zcopy,1G,one-copy",
        "-s 1M --fresh -m heap,1G,ring",
        "-t ucp_am_lat -H 8 -s 4K --fresh,1G,ring",
        "-t tag_bw -s 1M --fresh,1G,in-place",
        "-s 8 -D zcopy,1G,one-copy",
        "-s 8 -D bcopy,1G,ring",
        "-s 1M -D bcopy,1G,ring",
        "-s 1M -m heap,1G,ring",
        "-s 1M -D zcopy,1M,ring",
        "-s 2G,64M,ring",
        "-s 2G -D zcopy,8G,one-copy",
        "-t put_bw -s 2G,8G,mapped",
        "-t put_bw -s 1M,1G,mapped",
        "-t put_bw -s 1G,64M,ring",
        "-t put_bw -V,1G,mapped",
        "-t get -V,1G,mapped",
        "-t get -s 1M --fresh,1G,in-place",
        "-t fadd,1M,mapped",
        "-t tag_bw -s 1M -T 8,1M,ring"
    })
    void selectsProtocolBySizeAndFreeSpace(String options, String free, String protocol) {
        SegmentPlan plan = SegmentPlan.selectBestFit(
                FlowRoutes.createLinkRequest(TestPlan.parse(options).getPrimaryFlow()), Units.parseSize(free));

        assertThat(plan.getRoute().protocol()).isEqualTo(protocol);
        assertThat(plan.getFileBytes()).isLessThanOrEqualTo(Units.parseSize(free));
    }

    @ParameterizedTest
    @CsvSource({
        "-s 4K,false", "-t tag_bw -s 1M,false", "-s 4K --fresh,false", "-s 4K -D zcopy,true",
                "-s 4K -D zcopy --fresh,false",
        "-t put_bw,true", "-t put_bw --fresh,true", "-t put_bw -V,false", "-t put_lat,false", "-t put_lat -s 4K,true",
        "-t get,true", "-t get --fresh,false", "-t fadd,true", "-t add_lat,false"
    })
    void onlyZeroCopyAndOneSidedPayloadStaysInCache(String options, boolean cached) {
        FlowPlan flow = TestPlan.parse(options).getPrimaryFlow();

        assertThat(FlowRoutes.staysInCache(
                        flow,
                        SegmentPlan.selectBestFit(FlowRoutes.createLinkRequest(flow), Units.GIB)
                                .getRoute()))
                .isEqualTo(cached);
    }

    @ParameterizedTest
    @CsvSource({"-t tag_bw -s 1M", "-t tag_bw -s 1M --reverse", "-t get_bw -s 1M --fresh"})
    void streamUsesLargeRingOnlyInPayloadDirection(String options) {
        assertThat(SegmentPlan.selectBestFit(
                                FlowRoutes.createLinkRequest(
                                        TestPlan.parse(options).getPrimaryFlow()),
                                Units.GIB)
                        .getFileBytes())
                .isBetween(8 * Units.MIB, 10 * Units.MIB);
    }

    @Test
    void failureReportsRequiredAndFreeBytes() {
        assertThatThrownBy(() -> SegmentPlan.selectBestFit(
                        FlowRoutes.createLinkRequest(TestPlan.parse("-T 2").getPrimaryFlow()), 20_000))
                .hasMessageContaining("needs 32768 bytes")
                .hasMessageContaining("20000 free");
    }
}
