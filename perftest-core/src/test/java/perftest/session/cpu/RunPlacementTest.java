package perftest.session.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RunPlacementTest {
    private final RunPlacement placement = new RunPlacement();

    private long addReadings(long... distancesNs) {
        return LongStream.of(distancesNs)
                .map(placement::addReading)
                .boxed()
                .toList()
                .getLast();
    }

    @Test
    void outlierPlacementOfTheFirstTestIsReplacedWithAWarning() {
        assertThat(addReadings(62, 51)).isEqualTo(62);
        assertThat(placement.acceptTest()).isEmpty();
        assertThat(addReadings(147, 152, 145, 140, 141)).isEqualTo(141);
        assertThat(placement.acceptTest().orElseThrow()).contains("tests (1)", "62 ns apart", "at 141 ns");
        assertThat(placement.acceptTest()).isEmpty();
    }

    @Test
    void referenceIsFixedAfterThreeTests() {
        for (int test = 0; test < 3; test++) {
            addReadings(140, 140);
            assertThat(placement.acceptTest()).isEmpty();
        }
        assertThat(addReadings(LongStream.generate(() -> 50).limit(20).toArray()))
                .isEqualTo(140);
    }
}
