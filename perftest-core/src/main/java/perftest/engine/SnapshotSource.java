package perftest.engine;

/** One end's snapshots of a flow, in this process or in its peer. Neither method waits for a snapshot. */
public interface SnapshotSource {
    /** Replaces the running schedule. */
    void start(SnapshotSchedule schedule);

    /** Makes the running schedule take its final snapshot now. */
    void stop();
}
