package perftest.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.text.Units;

class BacklogLimitTest {
    private static final long MS = Units.MILLISECOND_NS;

    @Test
    void limitExceedsSlowStartWindow() {
        BacklogLimit limit = new BacklogLimit(1448);
        limit.restart(0, 0, Units.SECOND_NS, 500 * MS);
        long count = 0;
        for (int trip = 0; trip < 12; trip++) {
            long window = 10L << trip;
            assertThat(limit.getMaxMessages()).isGreaterThanOrEqualTo(window);
            count += window;
            limit.confirm(count, (trip + 1) * 500 * MS);
        }
    }

    @ParameterizedTest
    @CsvSource({"1000,376", "100000,37501", "1,31"})
    void limitFollowsRateAndDiscardsInitialBurst(long perSecond, long expected) {
        BacklogLimit limit = new BacklogLimit(1024);
        limit.restart(0, 0, 5 * Units.SECOND_NS, 50_000);
        limit.confirm(1_000_000, MS);
        for (int second = 1; second <= 3; second++) {
            limit.confirm(1_000_000 + second * perSecond, second * Units.SECOND_NS);
        }

        assertThat(limit.getMaxMessages()).isEqualTo(expected);
    }
}
