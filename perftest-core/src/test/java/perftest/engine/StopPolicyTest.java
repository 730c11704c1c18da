package perftest.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.Interval;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.text.Units;

class StopPolicyTest {
    private static final long MS = Units.MILLISECOND_NS;
    private static final long STEP_NS = 200 * MS;

    /**
     * Recorded with reno on {@code rig rate=20mbit rtt=100 queue=500000}, every 200 ms: Mbit/s, retransmits, congestion
     * window in KiB, round trip in ms.
     */
    private static final double[][] DEEP_QUEUE_TRACE = {
        {0.076, 0, 39.6, 102}, {3.27, 0, 87.2, 102}, {11.4, 0, 282, 110}, {19.5, 0, 688, 154},
        {18.7, 0, 1188, 246}, {20.3, 147, 741, 300}, {17.2, 343, 699, 220}, {19.8, 0, 714, 244},
        {21.4, 5, 638, 294}, {18.5, 1, 356, 295}, {18.4, 0, 356, 212}, {19.8, 0, 358, 150},
        {19.1, 0, 360, 153}, {19.4, 0, 361, 153}, {19.1, 0, 363, 153}, {19.6, 0, 366, 155}
    };

    private FlowPlan flow;
    private StopPolicy policy;
    private Interval total = Interval.EMPTY;

    /** Starts a trial after three rounds of warm-up that each moved {@code messageCount} in {@code roundNs}. */
    private boolean startTrial(String options, long roundTripNs, long roundNs, long messageCount, long spareNs) {
        flow = TestPlan.parse(options).getPrimaryFlow();
        PathProfile path = new PathProfile(flow);
        path.roundTripNs = roundTripNs;
        for (int round = 0; round < 3; round++) {
            path.addRound(4 * MS, roundNs, messageCount);
        }
        policy = new StopPolicy(flow, path, spareNs);
        return policy.startTrial(0, false);
    }

    private boolean startOnLongPath(String options, long roundTripMs) {
        return startTrial(options, roundTripMs * MS, roundTripMs * MS, 1, Units.UNLIMITED);
    }

    private Interval advance(double megabits, double retransmits, double cwndKib, double roundTripMs) {
        double iterations = megabits * 1e6 / flow.toBitrate(1) * STEP_NS / 1e9;
        Metrics sender = new Metrics(Map.of(
                Metric.SAMPLES, 1L,
                Metric.RETRANSMITS, (long) retransmits,
                Metric.CWND_BYTES, (long) (cwndKib * Units.KIB),
                Metric.RTT_US, (long) (1000 * roundTripMs),
                Metric.MIN_RTT_US, 100_000L));
        total = total.plus(new Interval(new Throughput(iterations, STEP_NS, STEP_NS), sender));
        return total;
    }

    private void addRampUp(int retransmits, long roundTripMs, double... megabits) {
        DoubleStream.of(megabits).forEach(rate -> policy.addRampUpStep(advance(rate, retransmits, 100, roundTripMs)));
    }

    private double endWindow(double... megabits) {
        total = Interval.EMPTY;
        DoubleStream.of(megabits).forEach(rate -> policy.addWindowStep(advance(rate, 0, 100, 100)));
        return flow.toBitrate(policy.endWindow()) / 1e6;
    }

    @Test
    void rampUpContinuesThroughSlowStartLosses() {
        startOnLongPath("-t tag_bw -s 16K", 100);
        int stepCount = 0;
        while (!policy.isRampUpOver(stepCount * STEP_NS)) {
            double[] step = DEEP_QUEUE_TRACE[stepCount++];
            policy.addRampUpStep(advance(step[0], step[1], step[2], step[3]));
        }
        assertThat(policy.getRampUpStepNs() % (100 * MS)).isZero();
        assertThat(stepCount).as("the last retransmit is in step 10").isEqualTo(12);
    }

    @ParameterizedTest
    @CsvSource({
        "1 2 4 8 16 32,false",
        "10 100 100 100,false",
        "10 100 100 101 100,true",
        "10 100 100 100 30,false",
        "0 0 0 0 0,false"
    })
    void rampUpEndsOnlyAtALevelRate(String megabits, boolean expected) {
        startOnLongPath("-t tag_bw", 100);
        for (String rate : megabits.split(" ")) {
            addRampUp(0, 100, Double.parseDouble(rate));
        }
        assertThat(policy.isRampUpOver(Units.SECOND_NS)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1,2000", "6,4000"})
    void truncatedRampUpGivesWarning(int stepCount, long elapsedMs) {
        startOnLongPath("-t tag_bw", stepCount == 1 ? 500 : 100);
        addRampUp(
                0,
                100,
                DoubleStream.iterate(1, rate -> 2 * rate).limit(stepCount).toArray());
        policy.endRampUp(elapsedMs * MS);
        assertThat(policy.getWarning(new Throughput(1, 20 * Units.SECOND_NS, 1)).orElseThrow())
                .contains("still rising");
    }

    @ParameterizedTest
    @CsvSource({
        "-t tag_bw -s 64K,4200,400",
        "-t tag_bw -s 100M,30000,1",
        "-t tag_lat,4010,400",
        "-x shm -t tag_bw,50000,10"
    })
    void fastLinkHasNoRampUpAndDefaultDuration(String options, long roundUs, long messageCount) {
        assertThat(startTrial(options, 10_000, 1000 * roundUs, messageCount, Units.UNLIMITED))
                .isFalse();
        assertThat(policy.endRampUp(0)).isEqualTo(Units.SECOND_NS);
    }

    @ParameterizedTest
    @CsvSource({
        "-t tag_lat,false",
        "-t tag_lat --rate 100,false",
        "-t tag_lat -s 1M,true",
        "-t tag_lat -s 1K --rate 1k,true",
        "-t tag_lat --connections 9,true",
        "-t tag_bw -w 0,false"
    })
    void onlyAFlowThatCanFillThePathRampsUp(String options, boolean expected) {
        assertThat(startOnLongPath(options, 100)).isEqualTo(expected);
    }

    @Test
    void rampUpIsSkippedWhenOneMessageExceedsItsLimit() {
        assertThat(startTrial("-t tag_bw -s 1M", 50_000, 16_000 * MS, 1, Units.UNLIMITED))
                .isFalse();
        assertThat(policy.endRampUp(0)).isEqualTo(10_000 * MS);
    }

    @ParameterizedTest
    @CsvSource({
        "-t tag_bw -s 128K,20,1000",
        "-t tag_bw -s 128K,100,2500",
        "-t tag_bw -s 128K,200,10000",
        "-t tag_bw -s 128K,500,12500",
        "-t tag_bw -s 128K,5000,30000",
        "-t tag_bw -s 128K --duration 2,500,2000",
        "-t tag_bw -x udp,500,1000",
        "-t tag_lat --trials auto,200,2200"
    })
    void automaticDurationCoversEnoughRoundTrips(String options, long roundTripMs, long expectedMs) {
        startOnLongPath(options, roundTripMs);
        addRampUp(0, roundTripMs, 200, 200, 200, 200);
        assertThat(policy.endRampUp(Units.SECOND_NS)).isEqualTo(expectedMs * MS);
    }

    @ParameterizedTest
    @CsvSource({"0,20,160,1500", "1,20,160,10000", "1,20,200,1000", "1,100,200,2500", "1,900,200,4000", "0,100,200,1000"
    })
    void lossAndUnevenRatesLengthenTheWindow(int retransmits, long loadedMs, double secondRate, long expectedMs) {
        startOnLongPath("-t tag_bw -s 128K", 20);
        addRampUp(retransmits, loadedMs, 200, secondRate, 200, 200);
        assertThat(policy.endRampUp(Units.SECOND_NS)).isEqualTo(expectedMs * MS);
    }

    @Test
    void serverLimitBoundsTheRampUpAndTheWindow() {
        startTrial("-t tag_bw", 500 * MS, 500 * MS, 1, 4 * Units.SECOND_NS);
        assertThat(policy.isRampUpOver(1999 * MS)).isFalse();
        assertThat(policy.isRampUpOver(2000 * MS)).isTrue();
        assertThat(policy.endRampUp(2000 * MS)).isEqualTo(3000 * MS);
    }

    @ParameterizedTest
    @CsvSource({
        "-t tag_bw,1000,WINDOW",
        "-t get_bw,1000,WINDOW",
        "-t tag_lat --rate 100,1000,WINDOW",
        "-t tag_lat --connections 9,1000,WINDOW",
        "-t tag_bw,99,COMPLETION",
        "-t tag_bw -n 100,1000,COMPLETION",
        "-t tag_bw -x udp,1000,COMPLETION",
        "-t tag_lat -T 4,1000,COMPLETION",
        "-t connect_lat --rate 100,1000,COMPLETION"
    })
    void timingModeDependsOnFlow(String options, long durationMs, TimingMode expected) {
        startOnLongPath(options, 100);
        assertThat(policy.chooseTiming(durationMs * MS)).isEqualTo(expected);
    }

    @Test
    void rateFallRepeatsRampUpAndReportsBurst() {
        assertThat(startTrial("-t tag_bw -s 64K", 10_000, 4200_000, 400, Units.UNLIMITED))
                .isFalse();
        policy.endRampUp(0);
        assertThat(endWindow(927, 930, 210, 14.3)).isBetween(926.0, 928.0);
        assertThat(policy.getWarning(total.throughput()).orElseThrow())
                .startsWith("the rate fell from 927 Mbit/s to 14.3 Mbit/s");

        assertThat(policy.startTrial(0, false)).isTrue();
        policy.endRampUp(Units.SECOND_NS);
        assertThat(endWindow(14.3, 14.3, 14.3, 14.3)).isZero();
        assertThat(policy.getWarning(total.throughput()).orElseThrow()).startsWith("a burst passed at 927 Mbit/s");
    }

    @Test
    void temporaryOutageIsNotRateFall() {
        startTrial("-t tag_bw -s 64K", 10_000, 4200_000, 400, Units.UNLIMITED);
        policy.endRampUp(0);
        assertThat(endWindow(200, 0, 0, 200)).isZero();
        assertThat(policy.getWarning(total.throughput())).isEmpty();
    }
}
