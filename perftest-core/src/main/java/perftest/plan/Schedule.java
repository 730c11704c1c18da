package perftest.plan;

/** When a flow's iterations start. */
public sealed interface Schedule {
    /** Iterations per second over all threads: 0 if unpaced, and infinite during a search. */
    double rate();

    Arrivals arrivals();

    /** Returns the mean time between two bursts of any threads. */
    default double getMeanGapNs() {
        return 1e9 * arrivals().messagesPerBurst() / rate();
    }

    /** Each iteration starts as soon as the pattern allows. */
    record Unpaced() implements Schedule {
        @Override
        public double rate() {
            return 0;
        }

        @Override
        public Arrivals arrivals() {
            return Arrivals.EVEN;
        }
    }

    /** @param isBitrate whether {@code --bitrate} set the rate, and not {@code --rate} */
    record FixedRate(double rate, boolean isBitrate, Arrivals arrivals) implements Schedule {}

    /** {@code --bitrate max}: finds the highest rate whose loss is at most {@code maxLossPercent}. */
    record MaxRate(double maxLossPercent, Arrivals arrivals) implements Schedule {
        @Override
        public double rate() {
            return Double.POSITIVE_INFINITY;
        }
    }
}
