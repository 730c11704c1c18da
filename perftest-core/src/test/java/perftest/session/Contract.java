package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import perftest.measure.Samples;
import perftest.plan.Applicability;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Action;
import perftest.spec.Column;
import perftest.spec.Direction;
import perftest.spec.SizeMix;
import perftest.spec.SkipException;
import perftest.spec.TestSpec;
import perftest.spec.TrafficPattern;
import perftest.text.Names;
import perftest.text.Units;

/** Runs tests in sessions within this process, and checks what every transport guarantees. */
abstract class Contract {

    static final List<String> SOCKET_TRANSPORTS = List.of("-x tcp", "-x udp", "-x uds");
    static final List<String> BUILT_IN_TRANSPORTS = List.of("-x tcp", "-x udp", "-x uds", "-x shm");
    static final List<String> ALL_TRANSPORTS = List.of("-x tcp", "-x udp", "-x uds", "-x shm", "-x memory");

    @TempDir
    static Path shmDirectory;

    static Loopback builtIn;

    @BeforeAll
    static void openSessions() {
        builtIn = new Loopback(shmDirectory);
    }

    @AfterAll
    static void closeSessions() {
        builtIn.close();

        assertThat(shmDirectory).isEmptyDirectory();
    }

    static boolean isApplicable(String options) {
        try {
            Applicability.check(parseSpec(options));
            return true;
        } catch (SkipException skip) {
            return false;
        }
    }

    static TestPlan parseSpec(String options) {
        return TestPlan.parse("-w 0 -n 70 " + options);
    }

    /** Returns the first flow's result. */
    static Result assertContract(String options) {
        TestPlan testPlan = parseSpec(options);
        long startNs = System.nanoTime();
        List<Result> results = builtIn.client.runAll(new TestSpec(testPlan.settings()));
        double wallTimeS = (System.nanoTime() - startNs) / 1e9;

        assertThat(results).hasSameSizeAs(testPlan.flows());
        for (int index = 0; index < results.size(); index++) {
            Result result = results.get(index);
            assertThat(result.status()).as(result.text(Column.REASON)).isEqualTo(Status.OK);
            assertThat(result.number(Column.ELAPSED_S)).isStrictlyBetween(0.0, wallTimeS);
            assertCounts(testPlan.flows().get(index), result);
            assertMeanMatchesSamples(testPlan.flows().get(index), result);
            assertMixedBytes(testPlan.flows().get(index), result);
        }
        return results.getFirst();
    }

    /** A datagram stream may outrun its receiver, so its count is exact only if the receive buffer holds all of it. */
    private static void assertCounts(FlowPlan flow, Result result) {
        long iterations = flow.duration().iterations();
        long messageCount = iterations * flow.threads();

        assertThat(result.columns())
                .containsEntry(Column.SENT, messageCount)
                .containsEntry(Column.DIRECTION, Names.of(Direction.of(flow.initiator())));
        if (flow.isLossy()) {
            // The kernel charges a small datagram under 1 KiB of a receive buffer of 208 KiB.
            boolean fitsBuffer = flow.pattern() == TrafficPattern.STREAM
                    && flow.sizes().request().size() < 100
                    && iterations <= 100;
            double minCount = fitsBuffer
                    ? messageCount
                    : flow.pattern() == TrafficPattern.PING_PONG && !flow.isPaced() ? 0.5 * messageCount : 1;
            assertThat(result.number(Column.RECEIVED)).isBetween(minCount, (double) messageCount);
        } else {
            assertThat(result.columns()).containsEntry(Column.ITERATIONS, iterations);
            boolean isUncounted = result.text(Column.PROTOCOL).equals("mapped")
                    && flow.action() == Action.PUT
                    && flow.pattern() == TrafficPattern.STREAM
                    && !flow.buffers().verifies();
            assertThat(result.columns().get(Column.RECEIVED)).isEqualTo(isUncounted ? null : messageCount);
        }
    }

    /** Whole blocks have the mix's mean size. Each of several connections may end within a block. */
    private static void assertMixedBytes(FlowPlan flow, Result result) {
        SizeMix mix = flow.sizes().mix();
        if (mix == null) {
            return;
        }
        double size = result.number(Column.SIZE);
        assertThat(result.text(Column.SIZE_MIX)).isEqualTo(mix.toString());
        assertThat(size).isBetween((double) mix.getMinSize(), (double) mix.getMaxSize());
        if (flow.duration().iterations() % mix.getBlockLength() == 0 && !flow.isMultiplexed()) {
            assertThat(size).isEqualTo((double) Math.round(mix.getMeanSize()));
        }
        if (!(result.number(Column.LOST) > 0)) {
            assertThat(result.number(Column.BANDWIDTH_MIB_S) * Units.MIB / result.number(Column.RATE_MSG_S))
                    .as("bytes per message")
                    .isCloseTo(size + flow.countedBytes(), within(0.501));
        }
    }

    /**
     * The mean comes from the elapsed time and the message count, so the histogram is independent evidence of it. The
     * columns {@code min_us} and {@code max_us} are not: they are clamped to the mean.
     */
    private static void assertMeanMatchesSamples(FlowPlan flow, Result result) {
        Histogram histogram = Samples.decode(result.histogram());
        double meanNs = 1e3 * result.number(Column.MEAN_US);
        // A saved histogram has whole nanoseconds and 3 significant digits, and is rounded to those twice.
        double toleranceNs = 1 + 0.002 * meanNs;

        assertThat((double) histogram.getMinValue()).as("min sample").isLessThanOrEqualTo(meanNs + toleranceNs);
        if (flow.pattern() == TrafficPattern.STREAM) {
            // The samples are the sender's, and the mean also covers the final drain.
            return;
        }
        assertThat((double) histogram.getMaxValue()).as("max sample").isGreaterThanOrEqualTo(meanNs - toleranceNs);
        if (result.number(Column.MESSAGES_PER_SAMPLE) == 1) {
            assertThat(histogram.getTotalCount()).as("sample count").isEqualTo((long) result.number(Column.RECEIVED));
            assertThat(histogram.getMean()).as("mean of the samples").isCloseTo(meanNs, within(toleranceNs));
        }
    }
}
