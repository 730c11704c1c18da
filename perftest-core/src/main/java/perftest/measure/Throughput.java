package perftest.measure;

/**
 * Iterations completed in a period of time.
 *
 * @param iterations includes the fraction of a message that has partly arrived
 * @param latencyNs the summed duration of {@code latencyCount} iterations. Under overload it grows with the square of
 *     the time, which would overflow a long.
 * @param lostCount the datagrams that were detected as lost
 * @param mixedBytes the payload bytes that a size mix gave the iterations; 0 without a mix
 */
public record Throughput(
        double iterations, long elapsedNs, double latencyNs, double latencyCount, long lostCount, double mixedBytes) {
    public static final Throughput EMPTY = new Throughput(0, 0, 0);

    public Throughput(double iterations, long elapsedNs, double latencyNs) {
        this(iterations, elapsedNs, latencyNs, iterations);
    }

    public Throughput(double iterations, long elapsedNs, double latencyNs, double latencyCount) {
        this(iterations, elapsedNs, latencyNs, latencyCount, 0, 0);
    }

    public Throughput plus(Throughput later) {
        return plusConcurrent(later).withElapsedNs(elapsedNs + later.elapsedNs);
    }

    public Throughput since(Throughput earlier) {
        return new Throughput(
                iterations - earlier.iterations,
                elapsedNs - earlier.elapsedNs,
                latencyNs - earlier.latencyNs,
                latencyCount - earlier.latencyCount,
                lostCount - earlier.lostCount,
                mixedBytes - earlier.mixedBytes);
    }

    /** Adds another thread's counts over the same period. */
    public Throughput plusConcurrent(Throughput other) {
        return new Throughput(
                iterations + other.iterations,
                elapsedNs,
                latencyNs + other.latencyNs,
                latencyCount + other.latencyCount,
                lostCount + other.lostCount,
                mixedBytes + other.mixedBytes);
    }

    public Throughput withLatency(Throughput timed) {
        return new Throughput(iterations, elapsedNs, timed.latencyNs, timed.latencyCount, lostCount, mixedBytes);
    }

    public Throughput withLostCount(long count) {
        return new Throughput(iterations, elapsedNs, latencyNs, latencyCount, count, mixedBytes);
    }

    public Throughput withMixedBytes(double bytes) {
        return new Throughput(iterations, elapsedNs, latencyNs, latencyCount, lostCount, bytes);
    }

    /** Returns whether the values are finite and non-negative; used to validate a peer's report. */
    public boolean isValid() {
        return Math.min(Math.min(iterations, mixedBytes), Math.min(latencyNs, latencyCount)) >= 0
                && Double.isFinite(iterations + mixedBytes + latencyNs + latencyCount)
                && Math.min(elapsedNs, lostCount) >= 0;
    }

    public Throughput withElapsedNs(long nanos) {
        return new Throughput(iterations, nanos, latencyNs, latencyCount, lostCount, mixedBytes);
    }

    public double getRatePerSecond() {
        return iterations * 1e9 / Math.max(1, elapsedNs);
    }

    /** @param fixedBytes the payload bytes of each iteration, apart from {@link #mixedBytes} */
    public double getBytesPerSecond(long fixedBytes) {
        return getRatePerSecond() * fixedBytes + mixedBytes * 1e9 / Math.max(1, elapsedNs);
    }

    /** Returns NaN if no iteration was timed. */
    public double getMeanNs() {
        return latencyCount > 0 ? latencyNs / latencyCount : Double.NaN;
    }
}
