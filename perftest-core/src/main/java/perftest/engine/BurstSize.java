package perftest.engine;

/** The number of iterations between two checks of the stop rules: whole windows, unless one takes too long. */
final class BurstSize {
    private static final int MAX_SIZE = 1 << 22;

    private final int window;
    private int size = 1;

    BurstSize(int window) {
        this.window = window;
    }

    int getNextCount() {
        return roundDownToWindows(size);
    }

    /** Returns {@code count} unchanged if it is less than one window. */
    int roundDownToWindows(int count) {
        return count > window ? count - count % window : count;
    }

    /** Adapts the size to a burst of {@code count} iterations. A burst that was truncated does not increase it. */
    void addBurst(int count, long elapsedNs, Round round) {
        if (elapsedNs > 2 * (size <= window ? round.getMaxWindowNs() : round.getTargetBurstNs())) {
            size = Math.max(size > window ? window : 1, size / 2);
        } else if (2 * count > size
                && elapsedNs < (size < window ? round.getMaxWindowNs() : round.getTargetBurstNs()) / 2) {
            size = Math.min(size < window ? window : MAX_SIZE, 2 * size);
        }
    }
}
