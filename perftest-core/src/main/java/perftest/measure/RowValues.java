package perftest.measure;

import perftest.text.Units;

/** The eight numbers of a table row. */
public record RowValues(
        long iterations,
        double percentileUs,
        double lastMeanUs,
        double meanUs,
        double lastBandwidthMibS,
        double bandwidthMibS,
        double lastRate,
        double rate) {
    public static RowValues of(
            FlowTraits flow, long bytesPerMessage, int threads, Throughput total, Throughput last, Samples samples) {
        int factor = flow.messagesPerIteration();

        return new RowValues(
                // A measurement window can contain less than one message per thread.
                total.iterations() > 0 ? Math.max(1, Math.round(total.iterations() / threads)) : 0,
                samples.getPercentileUs(flow.percentileRank()),
                last.getMeanNs() / 1e3 / factor,
                total.getMeanNs() / 1e3 / factor,
                factor * last.getBytesPerSecond(bytesPerMessage) / Units.MIB,
                factor * total.getBytesPerSecond(bytesPerMessage) / Units.MIB,
                factor * last.getRatePerSecond(),
                factor * total.getRatePerSecond());
    }
}
