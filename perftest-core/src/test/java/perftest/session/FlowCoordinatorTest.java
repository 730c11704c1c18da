package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.analysis.RetryBudget;
import perftest.engine.FlowInitiator;
import perftest.engine.MeasurementBarrier;
import perftest.measure.DeliveryCounts;
import perftest.measure.Interval;
import perftest.measure.Measurement;
import perftest.measure.Metrics;
import perftest.measure.PeerMetrics;
import perftest.measure.SampleChunk;
import perftest.measure.Throughput;
import perftest.measure.TimingMode;
import perftest.plan.TestPlan;
import perftest.result.RunContext;
import perftest.text.Units;
import perftest.transport.Route;

/** The first window averages 600 iterations a second after a fall from 1,000. Each takes a second of a mock clock. */
class FlowCoordinatorTest {
    private long nowNs;

    private FlowInitiator createInitiator(long secondRate) {
        return new FlowInitiator() {
            @Override
            public void warmUp(long maxLogBytes) {}

            @Override
            public List<SampleChunk> readSamples() {
                return List.of();
            }

            @Override
            public TrialEnd measure(long intervalNs, MeasurementBarrier barrier, TrialListener listener) {
                boolean isFirst = nowNs == 0;
                nowNs += Units.SECOND_NS;
                return new TrialEnd(
                        TimingMode.WINDOW,
                        0,
                        new Interval(new Throughput(isFirst ? 600 : secondRate, Units.SECOND_NS, 0), Metrics.NONE),
                        DeliveryCounts.UNKNOWN,
                        PeerMetrics.NONE,
                        Units.SECOND_NS,
                        isFirst ? 1000 : 0,
                        Optional.empty(),
                        false);
            }
        };
    }

    @ParameterizedTest
    @CsvSource({
        "'',0,10,1,10",
        "'',0,1000,1,600",
        "--retries 0,0,10,0,600",
        "--retries 1,1,10,1,600",
        "--retries 2,1,10,2,10",
        "--duration 1,0,10,0,600"
    })
    void windowWithAFallingRateIsRepeatedWithinTheRetryBudget(
            String options, int earlierRetryCount, long secondRate, int expectedRetryCount, double expectedRate) {
        TestPlan testPlan = TestPlan.parse("-t tag_bw " + options);
        RunContext context = RunContext.DEFAULT.withClock(() -> nowNs);
        RetryBudget.Retries retries = new RetryBudget(context.clock()).newRetries(testPlan);
        if (earlierRetryCount > 0) {
            retries.run(() -> true);
        }
        FlowCoordinator.Flow flow = new FlowCoordinator.Flow(
                testPlan.getPrimaryFlow(),
                new Route("direct", Route.STAGED, false, false),
                createInitiator(secondRate));

        List<Measurement> trial =
                new FlowCoordinator(List.of(flow), context, null, _ -> {}).measure(retries, () -> Units.UNLIMITED);

        assertThat(retries.getCount()).isEqualTo(expectedRetryCount);
        assertThat(trial.getFirst().total().getRatePerSecond()).isEqualTo(expectedRate);
    }
}
