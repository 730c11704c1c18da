package perftest.io;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import perftest.measure.Clock;
import perftest.platform.jvm.DaemonThreads;
import perftest.text.Units;

/** Writes to a stream on a dedicated thread, so that a stalled reader does not block the caller. */
public final class AsyncOutputWriter implements AutoCloseable {
    /** The backlog limit: over 100,000 table rows. */
    public static final int MAX_BACKLOG_BYTES = 16 << 20;

    /** The heap overhead of a chunk. Counting it also bounds the number of empty chunks. */
    private static final int CHUNK_OVERHEAD_BYTES = 24;

    private static final long POLL_MS = 100;

    /** The time without progress after which the reader counts as stalled. */
    private static final long STALL_MS = 1000;

    private final OutputStream stream;
    private final BooleanSupplier stopRequested;
    private final Clock clock;

    /** The head is the chunk that is being written. */
    private final Queue<byte[]> chunks = new ArrayDeque<>();

    private long backlogBytes;
    private long lastProgressNs;
    private boolean closed;
    private @Nullable IOException error;

    /** @param stopRequested once true, a wait for a stalled reader fails */
    public AsyncOutputWriter(OutputStream stream, BooleanSupplier stopRequested) {
        this(stream, stopRequested, Clock.SYSTEM);
    }

    AsyncOutputWriter(OutputStream stream, BooleanSupplier stopRequested, Clock clock) {
        this.clock = clock;
        this.stream = stream;
        this.stopRequested = stopRequested;
        DaemonThreads.start("perftest-output", this::writeChunks);
    }

    /**
     * Queues {@code bytes} without blocking. Returns false and drops them if the backlog exceeds {@code
     * maxBacklogBytes}.
     */
    public synchronized boolean offer(byte[] bytes, int maxBacklogBytes) throws IOException {
        throwIfFailed();
        if (backlogBytes > maxBacklogBytes) {
            return false;
        }
        if (chunks.isEmpty()) {
            lastProgressNs = clock.nanoTime();
        }
        chunks.add(bytes);
        backlogBytes += bytes.length + CHUNK_OVERHEAD_BYTES;
        notifyAll();
        return true;
    }

    /** Queues {@code bytes}, and blocks while the backlog exceeds {@link #MAX_BACKLOG_BYTES}. */
    synchronized void put(byte[] bytes) throws IOException {
        while (!offer(bytes, MAX_BACKLOG_BYTES)) {
            awaitProgress(true);
        }
    }

    /**
     * Blocks until the queue is empty. A stalled reader, such as a pager, is an error unless {@code waitIfStalled} is
     * set.
     */
    public synchronized void drain(boolean waitIfStalled) throws IOException {
        while (!chunks.isEmpty()) {
            awaitProgress(waitIfStalled);
        }
        throwIfFailed();
    }

    private synchronized void awaitProgress(boolean waitIfStalled) throws IOException {
        try {
            for (long startProgressNs = lastProgressNs; startProgressNs == lastProgressNs; ) {
                boolean stalled = clock.nanoTime() - startProgressNs > STALL_MS * Units.MILLISECOND_NS;
                if (stalled && (!waitIfStalled || isStopRequested())) {
                    throw new IOException("the reader has stalled");
                }
                wait(POLL_MS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    boolean isStopRequested() {
        return stopRequested.getAsBoolean();
    }

    private void throwIfFailed() throws IOException {
        if (error != null) {
            throw error;
        }
    }

    private void writeChunks() {
        try {
            for (byte[] chunk = awaitChunk(); chunk != null; chunk = awaitChunk()) {
                stream.write(chunk);
                finishChunk(null);
            }
        } catch (IOException e) {
            finishChunk(e);
        } catch (InterruptedException e) {
            finishChunk(new InterruptedIOException("interrupted"));
        }
    }

    private synchronized byte @Nullable [] awaitChunk() throws InterruptedException {
        while (chunks.isEmpty() && !closed) {
            wait();
        }
        return chunks.peek();
    }

    private synchronized void finishChunk(@Nullable IOException failure) {
        if (failure == null) {
            backlogBytes -= chunks.remove().length + CHUNK_OVERHEAD_BYTES;
        } else {
            error = failure;
            chunks.clear();
        }
        lastProgressNs = clock.nanoTime();
        notifyAll();
    }

    /** Stops the thread after it has written the queued chunks. Does not close the stream. */
    @Override
    public synchronized void close() {
        closed = true;
        notifyAll();
    }
}
