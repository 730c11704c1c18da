package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.SizeMix;
import perftest.spec.TestSpec;
import perftest.text.Units;

/** The byte counts of a size mix, where they differ from the message count times the mix's mean. */
class SizeMixSessionTest extends Contract {
    private static final SizeMix MIX = SizeMix.parse("10:3,1000:3,30000:1");

    private static double getPayloadBytes(Result result) {
        return result.number(Column.BANDWIDTH_MIB_S) * Units.MIB * result.number(Column.ELAPSED_S);
    }

    /** Warm-up and the first trial both end within a block. */
    @ParameterizedTest
    @ValueSource(strings = {"-t tag_bw -x shm -w 5", "-t put_bw -x shm", "-t tag_bw -x udp", "-t get_bw --reverse"})
    void eachTrialSendsTheStartOfTheOrder(String options) {
        byte[] order = MIX.drawOrder(1, 0);
        double expectedBytes = IntStream.range(0, 3)
                .mapToLong(index -> MIX.entries().get(order[index]).size())
                .sum();

        Result result = builtIn.client.run(
                TestSpec.parse("-w 0 -n 3 --trials 2 --retries 0 --size-mix " + MIX + " " + options));

        assertThat(result.columns()).containsEntry(Column.SIZE, Math.round(expectedBytes / 3));
        assertThat(getPayloadBytes(result)).isCloseTo(2 * expectedBytes, withinPercentage(1e-6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-t tag_bw -V --reverse", "-t get_bw -V", "-t tag_bw --connections 3"})
    void intervalsOfAWindowAddUpToItsBytes(String options) {
        Result result = builtIn.client.run(
                TestSpec.parse("-w 0 --duration 200ms --retries 0 --size-mix " + MIX + " " + options));

        double startS = 0;
        double bytes = 0;
        for (Result.Period interval : result.intervals()) {
            bytes += interval.number(Column.BANDWIDTH_MBIT_S) * 1e6 / Byte.SIZE * (interval.endS() - startS);
            startS = interval.endS();
        }
        assertThat(result.text(Column.TIMING)).isEqualTo("window");
        assertThat(bytes).isCloseTo(getPayloadBytes(result), withinPercentage(0.01));
        assertThat(result.number(Column.SIZE)).isCloseTo(MIX.getMeanSize(), withinPercentage(20));
    }
}
