package perftest.spi;

/**
 * A provider whose buffers another process on the same host can map, as with CUDA IPC. On {@code -x shm}, the receiver of a
 * tagged message then copies it directly from the sender's buffer, without staging.
 */
public interface PeerMemoryProvider extends MemoryProvider {
    int MAX_HANDLE_BYTES = 1024;

    /** The mapping of a peer's buffer. It must stay valid until it is closed, even if the peer has closed that buffer. */
    interface PeerBuffer extends AutoCloseable {
        /** Starts to copy {@code length} bytes at {@code offset} to the same offset in {@code target}, which reports the completion. */
        void copyTo(MemoryBuffer target, long offset, long length);

        @Override
        void close();
    }

    /** Returns 1 to {@link #MAX_HANDLE_BYTES} bytes that identify a buffer from {@link #allocate}. */
    byte[] exportHandle(MemoryBuffer buffer);

    /** Maps a peer's buffer. The handle is input from the peer, so validate it. */
    PeerBuffer importHandle(byte[] handle);
}
