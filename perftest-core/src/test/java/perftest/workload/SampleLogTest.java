package perftest.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.LongBuffer;
import org.junit.jupiter.api.Test;

class SampleLogTest {
    private long nowNs;

    private static long[] readValues(SampleLog log, int maxCount, long originNs) {
        LongBuffer buffer = log.readRetained(maxCount, originNs).asLongBuffer();
        long[] values = new long[buffer.remaining()];
        buffer.get(values);
        return values;
    }

    @Test
    void logsTheStartAndTheReportedLatencyOfEachSample() {
        Meter meter = new Meter(() -> nowNs, 2, false);
        try (SampleLog log = new SampleLog(10, meter.getUnitsPerNs())) {
            meter.setLog(log);
            meter.record(10, 20);
            nowNs = 1000;
            meter.lap();
            meter.startLogRound();
            nowNs = 1900;
            meter.recordSince(1100);
            meter.record(1900, 20_000_000_000L);
            log.retainRound();

            assertThat(readValues(log, 10, log.getRetainedStartNs())).containsExactly(100, 400, 900, 10_000_000_000L);
        }
    }

    @Test
    void fullLogKeepsItsFirstSamplesAndEachIsReadOnce() {
        try (SampleLog log = new SampleLog(3, 1)) {
            for (int index = 0; index < 1000; index++) {
                log.append(index, 10 + index);
            }
            log.retainRound();

            assertThat(readValues(log, 2, 0)).containsExactly(0, 10, 1, 11);
            assertThat(readValues(log, 2, 0)).containsExactly(2, 12);
            assertThat(readValues(log, 2, 0)).isEmpty();
        }
    }

    @Test
    void retainedRoundSurvivesLaterRoundsUntilOneReplacesIt() {
        try (SampleLog log = new SampleLog(10, 1)) {
            for (int round = 1; round <= 4; round++) {
                log.startRound(100 * round);
                log.append(100 * round + 1, round);
                log.append(100 * round + 2, round);
                if (round % 2 == 1) {
                    log.retainRound();
                }
            }

            assertThat(readValues(log, 10, log.getRetainedStartNs())).containsExactly(1, 3, 2, 3);
        }
    }
}
