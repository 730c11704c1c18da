package perftest.measure;

/** A monotonic time source, which tests can replace. */
public interface Clock {
    Clock SYSTEM = System::nanoTime;

    long nanoTime();

    /**
     * Returns the real time for which a thread may block while {@code remainingNs} of this clock pass. A clock that does
     * not follow real time returns a polling period.
     */
    default long toBlockingNs(long remainingNs) {
        return remainingNs;
    }
}
