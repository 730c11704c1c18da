package perftest.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import perftest.measure.Clock;
import perftest.measure.DeliveryCounts;
import perftest.measure.Measurement;
import perftest.measure.RowValues;
import perftest.measure.Samples;
import perftest.measure.Throughput;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CpuList;
import perftest.platform.jvm.WarmedLoaders;
import perftest.result.RunContext;
import perftest.spec.Side;
import perftest.text.Units;
import perftest.transport.Endpoint;
import perftest.transport.RingPair;
import perftest.workload.Meter;

/** The real loops over real rings, with a clock that moves only when it is read. */
class ScriptedClockTest {
    /** A trial with no interval takes no snapshot. */
    private static final SnapshotChannel UNUSED = new SnapshotChannel() {
        @Override
        public void send(Snapshot snapshot) {
            throw new AssertionError(snapshot);
        }

        @Override
        public void start(SnapshotSchedule schedule) {
            throw new AssertionError(schedule);
        }

        @Override
        public void stop() {
            throw new AssertionError("no schedule was started");
        }
    };

    /** @param step the nanoseconds that pass before a thread's nth reading */
    private Measurement measure(String options, LongUnaryOperator step) {
        FlowPlan flow = TestPlan.parse("-x shm -w 0 " + options).getPrimaryFlow();
        ThreadLocal<long[]> time = ThreadLocal.withInitial(() -> new long[2]);
        Clock clock = () -> time.get()[0] += step.applyAsLong(time.get()[1]++);
        List<RingPair> pairs = Stream.generate(() -> new RingPair(1 << 16))
                .limit(flow.threads())
                .toList();
        Function<Side, List<Endpoint>> endpoints =
                side -> pairs.stream().map(pair -> pair.endpoint(side)).toList();
        RunContext context = RunContext.DEFAULT.withCpuOversubscribed(true);
        try (ResponderGroup server = new ResponderGroup(
                        new WorkerContext(flow, endpoints.apply(Side.SERVER), CpuList.ANY, context, Units.SECOND_NS),
                        UNUSED::send);
                InitiatorGroup client = new InitiatorGroup(
                        new WorkerContext(
                                flow,
                                endpoints.apply(Side.CLIENT),
                                CpuList.ANY,
                                context.withClock(clock),
                                Units.SECOND_NS),
                        new WarmedLoaders(false),
                        Units.UNLIMITED,
                        Double.POSITIVE_INFINITY,
                        UNUSED)) {
            server.start(client::abort);
            TrialRecorder recorder =
                    new TrialRecorder(flow, endpoints.apply(Side.CLIENT).get(0).getRoute(), flow.threads());
            FlowInitiator.TrialEnd end =
                    client.measure(Units.UNLIMITED, MeasurementBarrier.of(false), new FlowInitiator.TrialListener() {
                        @Override
                        public void onSamples(SampleReport report) {
                            recorder.addSamples(report);
                        }

                        @Override
                        public void onInterval(long trialStartEpochMs, Snapshot snapshot) {
                            throw new AssertionError("no interval was requested");
                        }
                    });
            recorder.addLastInterval(end);
            return recorder.toMeasurement(end);
        } finally {
            pairs.forEach(RingPair::close);
        }
    }

    @Test
    void pingPongSampleIsHalfRoundTrip() {
        // An iteration this slow is a burst of its own, which reads the clock twice.
        Measurement measured = measure("-t tag_lat -s 1024 -n 10", reading -> 100_000_000);
        RowValues values =
                measured.getRowValues(TestPlan.parse("-t tag_lat -s 1024").getPrimaryFlow());

        assertThat(measured.total()).isEqualTo(new Throughput(10, 2_000_000_000, 2_000_000_000));
        assertThat(values).isEqualTo(new RowValues(10, 100_000, 100_000, 100_000, 10.0 / 1024, 10.0 / 1024, 10, 10));
    }

    @Test
    void longStallSetsMaximumButNotMedian() {
        Measurement measured = measure("-t get -n 5000", reading -> reading == 1000 ? 60 * Units.SECOND_NS : 1000);

        assertThat(measured.samples().getPercentileUs(100)).isBetween(60e6, 60e6 + 1);
        assertThat(measured.samples().getPercentileUs(50)).isEqualTo(1);
        assertThat(measured.samples().getCount()).isEqualTo(5000);
    }

    @Test
    void streamMaximumIsPerWindowAndPercentileIsPerMessage() {
        Measurement measured =
                measure("-t tag_bw -s 5000 -O 10 -n 10000", reading -> reading == 500 ? 100_000_000 : 1000);

        assertThat(measured.samples().getPercentileUs(100)).isEqualTo(100_000);
        assertThat(measured.samples().getPercentileUs(50)).isCloseTo(0.1, withinPercentage(0.1));
        assertThat(measured.delivery()).isEqualTo(new DeliveryCounts(10_000, 10_000, 0, 0));
    }

    @Test
    void smallSharedMemoryWindowsShareOneSample() {
        Measurement measured = measure("-t tag_bw -O 10 -n 10000", reading -> 1000);

        assertThat(measured.samples().getMessagesPerSample()).isEqualTo(40);
        assertThat(measured.samples().getPercentileUs(50)).isCloseTo(0.025, withinPercentage(0.1));
    }

    @Test
    void windowIsOneSampleWithSubNanosecondMean() {
        Measurement measured = measure("-t tag_bw -O 32 -n 32031", reading -> 112);

        // The first five bursts double from one message to sixteen.
        assertThat(measured.samples().getCount()).isEqualTo(5 + 1000);
        assertThat(measured.samples().getMessagesPerSample()).isEqualTo(32);
        assertThat(measured.samples().getPercentileUs(50)).isCloseTo(0.0035, withinPercentage(0.1));
        assertThat(Samples.decode(measured.samples().encode()).getMaxValue()).isEqualTo(112);
    }

    @Test
    void streamMaximumIncludesDrainTime() {
        // The start and the two windows take a reading each, and the confirmation the fourth.
        Measurement measured = measure("-t tag_bw -n 2", reading -> reading == 3 ? 9000 : 1000);

        assertThat(measured.total().elapsedNs()).isEqualTo(11_000);
        assertThat(measured.samples().getPercentileUs(100)).isEqualTo(9);
    }

    @Test
    void streamMaximumIsAtLeastTheMeanInTheLastIntervalToo() {
        Measurement measured = measure("-t tag_bw -n 1", reading -> reading == 2 ? 9000 : 1000);

        assertThat(measured.total().elapsedNs()).isEqualTo(10_000);
        assertThat(measured.samples().getPercentileUs(100)).isEqualTo(10);
        assertThat(measured.rates().getSteps().getLast().samples().getMaxUs(Meter.GROUP_UNITS_PER_NS))
                .isEqualTo(10);
    }

    @Test
    void meanLatencyIsCorrectWhenSumOverflowsLong() {
        // Every request is due within a millisecond and is answered after two months, so the sum is 2e19 ns.
        long lateNs = 60 * 86_400 * Units.SECOND_NS;
        String options = "-t tag_lat --rate 4M -n 4000";
        Measurement measured = measure(options, reading -> reading == 2 ? lateNs : 1);

        assertThat(measured.getRowValues(TestPlan.parse(options).getPrimaryFlow())
                        .meanUs())
                .isCloseTo(lateNs / 1e3, withinPercentage(0.001));
    }

    @Test
    void durationEndsRunBeforeIterationCount() {
        assertThat(measure("-t get -n 1000 --duration 1s", reading -> 50_000_000)
                        .total()
                        .iterations())
                .isEqualTo(10);
    }

    @Test
    void threadHistogramsAreMerged() {
        Measurement measured = measure(
                "-t get -T 2 -n 10",
                reading ->
                        reading == 0 ? 0 : Thread.currentThread().getName().endsWith("0") ? 50_000_000 : 150_000_000);
        RowValues values = measured.getRowValues(TestPlan.parse("-t get -T 2").getPrimaryFlow());

        assertThat(measured.samples().getPercentileUs(50)).isCloseTo(100_000, withinPercentage(0.1));
        assertThat(measured.samples().getPercentileUs(51)).isCloseTo(300_000, withinPercentage(0.1));
        assertThat(values.iterations()).isEqualTo(10);
        assertThat(values.meanUs()).isEqualTo(200_000);
        assertThat(values.rate()).isCloseTo(20 / 3.0, within(1e-9));
    }
}
