package perftest.session;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import perftest.plan.TestPlan;
import perftest.spec.Side;

class ResourceBudgetTest {
    @Test
    void budgetIncludesEveryReceiveBuffer() {
        Session session = new Session(Side.SERVER, new ServerOptions(), null, null, null, null, 0, false, 0, null);

        assertThatThrownBy(() -> ResourceBudget.reserve(TestPlan.parse("-t tag_bw -s 1M -u 1M -T 64"), session))
                .hasMessageContaining("MiB of memory");
    }

    @Test
    void testsThatAreBeingSetUpShareOneBudget() {
        Session session = new Session(Side.SERVER, new ServerOptions(), null, null, null, null, 0, false, 0, null);
        TestPlan testPlan = TestPlan.parse("-t tag_bw -s 256M");
        List<ResourceBudget.Reservation> reservations = new ArrayList<>();

        try {
            assertThatThrownBy(() -> IntStream.range(0, 100_000)
                            .forEach(client -> reservations.add(ResourceBudget.reserve(testPlan, session))))
                    .hasMessageContainingAll("other tests running", "MiB of memory");
        } finally {
            reservations.forEach(ResourceBudget.Reservation::close);
        }
        ResourceBudget.reserve(testPlan, session).close();
    }
}
