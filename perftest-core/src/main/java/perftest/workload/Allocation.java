package perftest.workload;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.plan.MemoryRegistry;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Failure;
import perftest.spec.MemoryType;
import perftest.spi.MemoryBuffer;
import perftest.spi.MemoryProvider;
import perftest.spi.PeerMemoryProvider;
import perftest.text.Units;
import perftest.transport.PluginThread;
import perftest.transport.WaitContext;

/** A buffer from a {@link MemoryProvider}, with a staging buffer if it needs one. Its failures name the provider. */
public final class Allocation implements AutoCloseable {
    static final long COPY_TIMEOUT_NS = 10 * Units.SECOND_NS;

    /** The abort flag and the timeout are checked once in {@code CHECK_MASK + 1} polls. */
    private static final int CHECK_MASK = 255;

    /** The per-message calls, which must not allocate a lambda. */
    private enum Step {
        COPY_IN,
        COPY_OUT,
        COPY_FROM_PEER,
        POLL
    }

    private final MemoryType type;
    private final MemoryProvider provider;
    private final WaitContext waitContext;
    private final @Nullable PluginThread thread;
    private final MemoryBuffer buffer;
    private @Nullable MemoryBuffer staging;
    private PeerMemoryProvider.@Nullable PeerBuffer peer;

    /** The memory that the CPU accesses: the provider's buffer or the staging buffer. */
    private final MemorySegment segment;

    /**
     * @param pageOffset where host memory starts in its page; the bytes before it are headroom
     * @param needsHostMemory whether to stage any other memory, even if the CPU can address it
     * @param thread the calling thread, which detects a call to a plug-in that hangs
     */
    public Allocation(
            MemoryType type,
            long bytes,
            int pageOffset,
            boolean needsHostMemory,
            WaitContext waitContext,
            @Nullable PluginThread thread) {
        this.type = type;
        this.waitContext = waitContext;
        this.thread = type.isPlugin() ? thread : null;
        provider = MemoryRegistry.get(type);
        int headroom = type.isHost() ? pageOffset : 0;
        buffer = call(() -> requireNonNull(provider.allocate(headroom + bytes), "allocate returned null"));
        try {
            Optional<MemorySegment> direct = call(() -> buffer.segment()
                    .filter(_ -> type.isHost() || !needsHostMemory)
                    .map(memory -> memory.asSlice(headroom, bytes)));
            if (direct.isPresent()) {
                segment = direct.get();
            } else {
                staging = MemoryRegistry.get(MemoryType.HOST).allocate(pageOffset + bytes);
                segment = staging.segment().orElseThrow().asSlice(pageOffset, bytes);
            }
        } catch (RuntimeException e) {
            CloseHelper.quietClose(this);
            throw e;
        }
    }

    public BufferRegion getRegion() {
        Object array = segment.heapBase().orElse(null);
        long base = array == null ? 0 : UnsafeApi.arrayBaseOffset(array.getClass());
        return new BufferRegion(array, base + segment.address(), this);
    }

    public boolean isStaged() {
        return staging != null;
    }

    /** Writes every byte of a plug-in's buffer, so that no page fault falls in a measurement. Built-in memory is zeroed already. */
    public void touchPages() {
        if (isStaged()) {
            copyIn(0, segment.byteSize());
            awaitCopies();
        } else if (type.isPlugin()) {
            segment.fill((byte) 0);
        }
    }

    /** Starts a copy from the staging buffer to the provider's. */
    public void copyIn(long offset, long length) {
        perform(Step.COPY_IN, offset, length);
    }
    /**
     * Starts a copy from the provider's buffer to the staging buffer.
     *
     * @param clears whether to zero the target first, so that stale bytes cannot pass a check
     */
    public void copyOut(long offset, long length, boolean clears) {
        if (clears) {
            NativeMemory.zero(segment.address() + offset, length);
        }
        perform(Step.COPY_OUT, offset, length);
    }

    public void awaitCopies() {
        long deadlineNs = 0;
        for (long spins = 0; !perform(Step.POLL, 0, 0); spins++) {
            if ((spins & CHECK_MASK) == CHECK_MASK) {
                waitContext.throwIfAborted();
                if (spins == CHECK_MASK) {
                    deadlineNs = waitContext.nanoTime() + COPY_TIMEOUT_NS;
                } else if (waitContext.nanoTime() - deadlineNs > 0) {
                    throw new Failure("memory provider " + type.name() + " did not complete a copy within "
                            + Units.formatDuration(COPY_TIMEOUT_NS));
                }
                Thread.yield();
            }
        }
    }

    public byte[] exportHandle() {
        return call(() -> {
            byte[] handle = ((PeerMemoryProvider) provider).exportHandle(buffer);
            if (handle.length == 0 || handle.length > PeerMemoryProvider.MAX_HANDLE_BYTES) {
                throw new Failure(
                        "invalid handle: length=" + handle.length + ", max=" + PeerMemoryProvider.MAX_HANDLE_BYTES);
            }
            return handle;
        });
    }

    public boolean hasPeer() {
        return peer != null;
    }

    /** Maps the source of {@link #copyFromPeer}. */
    public void importPeer(byte[] handle) {
        peer = call(() -> ((PeerMemoryProvider) provider).importHandle(handle));
    }

    /** Starts a copy from the peer's buffer to the provider's. */
    public void copyFromPeer(long offset, long length) {
        perform(Step.COPY_FROM_PEER, offset, length);
    }

    /** Returns whether {@code step} is a poll that found all copies complete. */
    private boolean perform(Step step, long offset, long length) {
        enterProvider();
        try {
            switch (step) {
                case COPY_IN -> buffer.copyIn(segment, offset, length);
                case COPY_OUT -> buffer.copyOut(segment, offset, length);
                case COPY_FROM_PEER -> requireNonNull(peer).copyTo(buffer, offset, length);
                case POLL -> {
                    return buffer.isComplete();
                }
            }
            return false;
        } catch (Exception | Error e) {
            throw createFailure(e);
        } finally {
            exitProvider();
        }
    }

    private <T> T call(Supplier<T> action) {
        enterProvider();
        try {
            return action.get();
        } catch (Exception | Error e) {
            throw createFailure(e);
        } finally {
            exitProvider();
        }
    }

    private void enterProvider() {
        if (thread != null) {
            thread.enterMemoryProvider(type.name());
        }
    }

    private void exitProvider() {
        if (thread != null) {
            thread.exitMemoryProvider();
        }
    }

    private Failure createFailure(Throwable cause) {
        return type.isPlugin()
                ? new Failure("memory provider " + type.name() + " failed", cause)
                : Failure.of("a measuring thread failed", cause);
    }

    /** Closes the provider's buffer first, since its pending copies may use the other two. */
    @Override
    public void close() {
        call(() -> {
            CloseHelper.closeAll(buffer, peer, staging);
            return true;
        });
    }
}
