package perftest.engine;

/** The path to the other end of a flow. Its methods may block. */
public interface SnapshotChannel extends SnapshotSource {
    void send(Snapshot snapshot);
}
