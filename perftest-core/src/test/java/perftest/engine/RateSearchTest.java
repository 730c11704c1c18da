package perftest.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import perftest.measure.DeliveryCounts;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.text.Units;

/** Runs the search against a link model with a capacity, a queue and a rate-independent loss. */
class RateSearchTest {
    private static final FlowPlan FLOW =
            TestPlan.parse("-x udp -t tag_bw --bitrate max").getPrimaryFlow();

    private double reportedBitrate;
    private long spentNs;
    private int runCount;

    /** The index of the run during which the path stalls for a quarter of the time. */
    private int disturbedRun = -1;

    private RateSearch search(double bitrate, double queueS, double loss, double maxBitrate) {
        double capacity = bitrate / FLOW.toBitrate(1);
        RateSearch search = new RateSearch(FLOW, maxBitrate);
        do {
            double seconds = search.getDurationNs() / 1e9;
            long sent = Math.round(search.getRate() * seconds);
            seconds = sent / search.getRate();
            double arrived = Math.min(sent * (1 - loss), capacity * (seconds + queueS))
                    * (runCount++ == disturbedRun ? 0.75 : 1);
            long elapsedNs = Math.round(1e9 * Math.max(seconds, arrived / capacity));
            spentNs += elapsedNs;
            long growthNs = elapsedNs - Math.round(1e9 * seconds);
            if (search.addRun(
                    new DeliveryCounts(sent, Math.round(arrived), 0, 0),
                    elapsedNs,
                    Metrics.NONE,
                    Metrics.of(metric -> metric == Metric.DELAY_GROWTH_NS ? growthNs : Metrics.ABSENT))) {
                reportedBitrate = FLOW.toBitrate(sent / seconds);
            }
        } while (!search.isOver());
        return search;
    }

    @Property(seed = "12", tries = 300)
    void findsLinkRateWithinTwoPercentInTenSeconds(
            @ForAll @IntRange(min = 15, max = 40_000) int megabits, @ForAll @IntRange(max = 300) int queueMs) {
        spentNs = 0;

        assertThat(search(megabits * 1e6, queueMs / 1e3, 0, Double.POSITIVE_INFINITY)
                        .getWarning())
                .isEmpty();
        assertThat(reportedBitrate).isCloseTo(megabits * 1e6, withinPercentage(2));
        assertThat(spentNs).isLessThan(10 * Units.SECOND_NS);
    }

    @Property(seed = "13", tries = 100)
    void oneDisturbedRunDoesNotSetTheRate(
            @ForAll @IntRange(min = 100, max = 1000) int megabits, @ForAll @IntRange(max = 14) int run) {
        runCount = 0;
        disturbedRun = run;
        search(megabits * 1e6, 0.01, 0, Double.POSITIVE_INFINITY);
        assertThat(reportedBitrate).isCloseTo(megabits * 1e6, withinPercentage(3));
    }

    @Example
    void idleSenderIsNotReportedAsBottleneck() {
        assertThat(searchWithRateLimitedSender(0.9).getWarning().orElse("")).doesNotContain("host");
        assertThat(searchWithRateLimitedSender(0.01).getWarning().orElseThrow()).contains("the sender fell behind");
    }

    private static RateSearch searchWithRateLimitedSender(double idleFraction) {
        RateSearch search = new RateSearch(FLOW, Double.POSITIVE_INFINITY);
        do {
            long elapsedNs = search.getDurationNs();
            long sent = Math.round(Math.min(search.getRate(), 1000) * elapsedNs / 1e9);
            search.addRun(
                    new DeliveryCounts(sent, sent, 0, 0),
                    elapsedNs,
                    Metrics.of(metric ->
                            metric == Metric.WAITED_NS ? Math.round(idleFraction * elapsedNs) : Metrics.ABSENT),
                    Metrics.NONE);
        } while (!search.isOver());
        return search;
    }

    @Example
    void lossAtEveryRateFails() {
        assertThatThrownBy(search(1e9, 0.01, 0.01, Double.POSITIVE_INFINITY)::getWarning)
                .hasMessageContaining("no rate was within --max-loss 0.1%");
    }

    @Example
    void stopsAtServerMaxBitrateWithWarning() {
        assertThat(search(1e9, 0.01, 0, 50e6).getWarning().orElseThrow()).contains("--max-bitrate");
        assertThat(reportedBitrate).isCloseTo(50e6, withinPercentage(0.01));
    }

    @Example
    void warnsOfTooFewDatagramsOnSlowLink() {
        assertThat(search(2e6, 0.01, 0, Double.POSITIVE_INFINITY).getWarning().orElseThrow())
                .contains("too few");
    }
}
