package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.plan.TestPlan;
import perftest.text.Units;

class WatchdogTest {
    @ParameterizedTest
    @CsvSource({
        "-T 4,15,10",
        "--connections 300,15,25",
        "-T 8 --bidir,15,25",
        "--connections 300,900,130",
        "--connections 300 -x uds,15,10"
    })
    void stallTimeoutCoversTheBackoffOfManyTcpConnections(String options, long activeS, long expectedS) {
        assertThat(Watchdog.getStallTimeoutNs(
                        TestPlan.parse(options).flows(), 10 * Units.SECOND_NS, activeS * Units.SECOND_NS))
                .isEqualTo(expectedS * Units.SECOND_NS);
    }
}
