package perftest.session;

import java.util.ArrayList;
import java.util.List;
import perftest.plan.TestPlan;

/** The tests that a server's clients run concurrently. They share its {@code --max-bitrate}. */
final class RunningTests {
    private final ServerOptions options;
    private final List<Entry> running = new ArrayList<>();

    final class Entry implements AutoCloseable {
        /** The bits per second available beyond the requested bitrate. A rate search reserves all of them. */
        final double spareBitrate;

        private final double bitrate;
        private volatile boolean overlapped;

        private Entry(double bitrate, double spareBitrate) {
            this.bitrate = bitrate;
            this.spareBitrate = spareBitrate;
        }

        boolean hasOverlapped() {
            return overlapped;
        }

        @Override
        public void close() {
            synchronized (running) {
                running.remove(this);
            }
        }
    }

    RunningTests(ServerOptions options) {
        this.options = options;
    }

    /** @throws Failure if the other tests leave too little of {@code --max-bitrate} */
    Entry register(TestPlan testPlan) {
        synchronized (running) {
            double usedBitrate =
                    running.stream().mapToDouble(entry -> entry.bitrate).sum();
            double spareBitrate = options.getSpareBitrate(testPlan, usedBitrate);
            double reservedBitrate = Double.isInfinite(spareBitrate)
                    ? 0
                    : options.maxBitrate
                            - usedBitrate
                            - (testPlan.getPrimaryFlow().searchesRate() ? 0 : spareBitrate);
            running.add(new Entry(reservedBitrate, spareBitrate));
            running.forEach(entry -> entry.overlapped = running.size() > 1);
            return running.get(running.size() - 1);
        }
    }
}
