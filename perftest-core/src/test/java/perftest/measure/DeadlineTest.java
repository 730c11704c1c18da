package perftest.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import perftest.text.Units;

class DeadlineTest {
    private long nowNs = Long.MAX_VALUE - 10;
    private final Clock clock = () -> nowNs;

    @Test
    void expiresExactlyAtItsDurationAcrossClockOverflow() {
        Deadline deadline = Deadline.after(clock, 100);
        Deadline unlimited = Deadline.after(clock, Units.UNLIMITED);

        nowNs += 99;
        assertThat(deadline.hasExpired()).isFalse();
        nowNs += 1;
        assertThat(deadline.hasExpired()).isTrue();
        assertThat(unlimited.hasExpired()).isFalse();
    }

    @Test
    void awaitBlocksForTheRemainingTimeAndPollsOnceAfterExpiry() {
        List<Long> blockingTimes = new ArrayList<>();

        Object result = Deadline.after(clock, 100).await(blockingNs -> {
            blockingTimes.add(blockingNs);
            nowNs += 60;
            return null;
        });

        assertThat(result).isNull();
        assertThat(blockingTimes).containsExactly(100L, 40L, 0L);
    }

    @Test
    void awaitReturnsAResultThatArrivedWhileTheThreadWasSuspended() {
        String result = Deadline.after(clock, 100).await(blockingNs -> {
            nowNs += 1000;
            return blockingNs == 0 ? "frame" : null;
        });

        assertThat(result).isEqualTo("frame");
    }
}
