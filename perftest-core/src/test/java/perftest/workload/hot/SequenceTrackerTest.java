package perftest.workload.hot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SequenceTrackerTest {
    @Test
    void distinguishesReorderedFromDuplicate() {
        SequenceTracker tracker = new SequenceTracker();

        assertThat(LongStream.of(0, 2, 1, 1, 2, 5).mapToObj(tracker::admit))
                .containsExactly(true, true, true, false, false, true);
        assertThat(tracker.reordered).isEqualTo(1);
        assertThat(tracker.duplicated).isEqualTo(2);
    }

    @Test
    void slidesWindowBeyond32Bits() {
        SequenceTracker tracker = new SequenceTracker();
        long largeNumber = 1L << 33;

        assertThat(LongStream.of(7, largeNumber + 8, largeNumber + 7, 8).mapToObj(tracker::admit))
                .containsExactly(true, true, true, false);
        assertThat(tracker.duplicated).isZero();
    }

    @Test
    void skippedAndExpiredNumbersAreLostOnce() {
        SequenceTracker tracker = new SequenceTracker();

        LongStream.of(0, 3, 3).forEach(tracker::admit);
        assertThat(tracker.countLost()).isEqualTo(2);

        // 4 and 5 time out, 5 then arrives too late, and 6 is skipped.
        tracker.expireBefore(6);
        tracker.expireBefore(6);
        LongStream.of(5, 1, 7).forEach(tracker::admit);
        assertThat(tracker.countLost()).isEqualTo(5);
    }

    @Test
    void gapIsNotLostWithinTwiceTheLongestReordering() {
        SequenceTracker tracker = new SequenceTracker();

        LongStream.of(0, 2, 3, 1, 5, 6, 7, 8, 9).forEach(tracker::admit);
        assertThat(tracker.countLost()).isZero();

        tracker.admit(10);
        assertThat(tracker.countLost()).isEqualTo(1);
    }

    @Test
    void rejectsExpiredDatagram() {
        SequenceTracker tracker = new SequenceTracker();
        tracker.expireBefore(1);

        assertThat(LongStream.of(0, 1).mapToObj(tracker::admit)).containsExactly(false, true);
    }
}
