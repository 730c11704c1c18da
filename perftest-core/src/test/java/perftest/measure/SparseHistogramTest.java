package perftest.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.HdrHistogram.Histogram;

/** HdrHistogram is the reference. */
class SparseHistogramTest {
    private static Histogram createHistogram(List<Long> values) {
        Histogram histogram = new Histogram(Samples.SIGNIFICANT_DIGITS);
        values.forEach(value -> histogram.recordValueWithCount(value, 1 + value % 300));
        return histogram;
    }

    @Property(seed = "29", tries = 100)
    void sumHasTheBucketsAndPercentilesOfTheDenseSum(
            @ForAll @Size(min = 1, max = 100) List<@LongRange(max = 1L << 40) Long> first,
            @ForAll @Size(max = 100) List<@LongRange(max = 5000) Long> second) {
        Histogram expected = createHistogram(first);
        expected.add(createHistogram(second));

        SparseHistogram sum =
                SparseHistogram.copyOf(createHistogram(first)).plus(SparseHistogram.copyOf(createHistogram(second)));

        assertThat(HistogramCodec.decode(HistogramCodec.encode(sum))).isEqualTo(SparseHistogram.copyOf(expected));
        assertThat(sum.getTotalCount()).isEqualTo(expected.getTotalCount());
        for (double rank : new double[] {50, 99, 100}) {
            assertThat(sum.getValueAtPercentile(rank)).isEqualTo(expected.getValueAtPercentile(rank));
        }
    }

    @Example
    void bucketThatNoHistogramCanHoldIsRejected() {
        byte[] largestValueOnce = {-1, -1, -1, -1, -1, -1, -1, -1, 127, 1};

        assertThatThrownBy(() -> SparseHistogram.fromBytes(largestValueOnce))
                .hasMessageContaining("invalid histogram bucket");
    }

    @Example
    void mergedStepsHaveThePercentilesOfAllTheirSamples() {
        RateSeries series = new RateSeries();
        for (int index = 0; index < 1024; index++) {
            // The two medians average 1.5 us, but the median of the 300 samples is 1 us.
            Histogram histogram = new Histogram(Samples.SIGNIFICANT_DIGITS);
            long nanos = index % 2 == 0 ? 1000 : 2000;
            histogram.recordValueWithCount(nanos, index % 2 == 0 ? 200 : 100);
            series.add(new Interval(
                    new Throughput(1, 1, 0).withLostCount(3),
                    Metrics.NONE,
                    new Samples.Part(histogram, nanos, 1).toSparse()));
        }

        assertThat(series.getSteps()).hasSize(512).allSatisfy(step -> {
            assertThat(step.samples().getPercentileUs(50, 1)).isEqualTo(1);
            assertThat(step.samples().getPercentileUs(99, 1)).isEqualTo(2);
            assertThat(step.samples().getMaxUs(1)).isEqualTo(2);
            assertThat(step.throughput().lostCount()).isEqualTo(6);
        });
    }
}
