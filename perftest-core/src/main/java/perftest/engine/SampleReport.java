package perftest.engine;

import perftest.measure.IntervalSamples;

/** A worker's samples since its previous report. They belong to the next interval that ends. */
public record SampleReport(int workerIndex, IntervalSamples samples) {}
