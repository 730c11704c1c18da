package perftest.workload;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.spec.Role;

class BufferSlotsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-s 1K|64|1",
                "-s 1K -x shm|1|1",
                "-s 1K -u 3|3|3",
                "-s 1K --buffer-count 3 -x shm|3|3",
                "-s 64K -u 1|1|2",
                "-s 1048575 -u auto|1|1",
                "-s 1M -u auto|256|256",
                "-s 3M -u AUTO|86|86",
                "-s 1G -u auto|1|1",
                "-t add_mr -u 5|1|1",
                "-s 1K -u 5 --connections 2|5|5",
                "--size-mix 1M:2,2M:1 -u 7 --connections 2|9|7"
            })
    void selectsSlotCounts(String options, int sendCount, int receiveCount) {
        FlowPlan flow = TestPlan.parse("-t tag_bw " + options).getPrimaryFlow();

        assertThat(BufferSlots.ofSender(flow, Role.INITIATOR).count()).isEqualTo(sendCount);
        assertThat(BufferSlots.ofReceiver(flow, Role.INITIATOR).count()).isEqualTo(receiveCount);
    }
}
