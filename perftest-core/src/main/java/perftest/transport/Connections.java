package perftest.transport;

import org.jspecify.annotations.Nullable;

/** One thread's data connections, other than its control link. Only {@link #poll} blocks. */
public interface Connections extends AutoCloseable {
    /** Called from {@link #poll}, or while the link waits. */
    interface Handler {
        /** The bytes are valid only during the call. If {@code array} is null, {@code offset} is a native address. */
        void onReceived(int connection, @Nullable Object array, long offset, int length);

        /** Called when a connection whose write returned 0 becomes writable. */
        void onWritable(int connection);
    }

    int getCount();

    /** Must be called once, before any I/O. */
    void start(Handler handler);

    /** Returns whether all handshakes have completed. */
    boolean isReady();

    /** Returns the number of bytes written. After 0, the caller must wait for {@link Handler#onWritable}. */
    int write(int connection, long address, int length);

    /** Waits up to {@code timeoutMs} for events, dispatches them, and returns whether there were any. */
    boolean poll(int timeoutMs);

    /** Returns whether the link has received input since the last call. */
    boolean pollLinkInput();

    /** Returns the file descriptor, for reading socket counters. */
    int getDescriptor(int connection);

    /** Must be called before the link is closed. */
    @Override
    void close();
}
