package perftest.session;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import perftest.spi.MemoryBuffer;
import perftest.spi.MemoryProvider;
import perftest.spi.PeerMemoryProvider;

/** Memory that is not addressable. A copy takes effect only after several polls, so a caller that does not wait gets stale bytes. */
public class AsyncMemory implements MemoryProvider {
    static final AtomicLong BYTES_IN = new AtomicLong();
    static final AtomicLong BYTES_OUT = new AtomicLong();
    static final AtomicLong PEER_BYTES = new AtomicLong();
    static final AtomicLong OPEN_COUNT = new AtomicLong();

    private static final int POLLS_PER_COPY = 3;

    @Override
    public String name() {
        return "async";
    }

    @Override
    public MemoryBuffer allocate(long bytes) {
        return new Buffer(bytes);
    }

    private static class Buffer implements MemoryBuffer {
        final MemorySegment memory;
        final Queue<Runnable> pendingCopies = new ArrayDeque<>();
        private long pollCount;

        Buffer(long bytes) {
            memory = MemorySegment.ofArray(new byte[Math.toIntExact(bytes)]);
            OPEN_COUNT.incrementAndGet();
        }

        @Override
        public Optional<MemorySegment> segment() {
            return Optional.empty();
        }

        @Override
        public void copyIn(MemorySegment staging, long offset, long length) {
            BYTES_IN.addAndGet(length);
            pendingCopies.add(() -> MemorySegment.copy(staging, offset, memory, offset, length));
        }

        @Override
        public void copyOut(MemorySegment staging, long offset, long length) {
            BYTES_OUT.addAndGet(length);
            pendingCopies.add(() -> MemorySegment.copy(memory, offset, staging, offset, length));
        }

        @Override
        public boolean isComplete() {
            if (!pendingCopies.isEmpty() && ++pollCount % POLLS_PER_COPY == 0) {
                pendingCopies.remove().run();
            }
            return pendingCopies.isEmpty();
        }

        @Override
        public void close() {
            OPEN_COUNT.decrementAndGet();
        }
    }

    /** Its handles are valid within this process. */
    public static final class Shared extends AsyncMemory implements PeerMemoryProvider {
        private final Map<String, MemorySegment> exported = new ConcurrentHashMap<>();

        @Override
        public String name() {
            return "async-shared";
        }

        @Override
        public byte[] exportHandle(MemoryBuffer buffer) {
            String key = UUID.randomUUID().toString();
            exported.put(key, ((Buffer) buffer).memory);
            return key.getBytes(StandardCharsets.US_ASCII);
        }

        @Override
        public PeerBuffer importHandle(byte[] handle) {
            MemorySegment source = exported.remove(new String(handle, StandardCharsets.US_ASCII));
            OPEN_COUNT.incrementAndGet();
            return new PeerBuffer() {
                @Override
                public void copyTo(MemoryBuffer target, long offset, long length) {
                    Buffer buffer = (Buffer) target;
                    PEER_BYTES.addAndGet(length);
                    buffer.pendingCopies.add(() -> MemorySegment.copy(source, offset, buffer.memory, offset, length));
                }

                @Override
                public void close() {
                    OPEN_COUNT.decrementAndGet();
                }
            };
        }
    }

    /** Overwrites byte 5 after each copy in. */
    public static final class Corrupting extends AsyncMemory {
        @Override
        public String name() {
            return "corrupting";
        }

        @Override
        public MemoryBuffer allocate(long bytes) {
            return new Buffer(bytes) {
                @Override
                public void copyIn(MemorySegment staging, long offset, long length) {
                    super.copyIn(staging, offset, length);
                    pendingCopies.add(
                            () -> memory.set(ValueLayout.JAVA_BYTE, 5, (byte) ~staging.get(ValueLayout.JAVA_BYTE, 5)));
                }
            };
        }
    }

    public static final class Throwing extends AsyncMemory {
        @Override
        public String name() {
            return "throwing";
        }

        @Override
        public MemoryBuffer allocate(long bytes) {
            throw new OutOfMemoryError("the device is full");
        }
    }

    /** Each copy blocks until {@link #RESUME} is released. */
    public static final class Hanging extends AsyncMemory {
        static final Semaphore RESUME = new Semaphore(0);

        @Override
        public String name() {
            return "hanging";
        }

        @Override
        public MemoryBuffer allocate(long bytes) {
            OPEN_COUNT.decrementAndGet(); // The buffer of an abandoned thread is never closed.
            return new Buffer(bytes) {
                @Override
                public void copyOut(MemorySegment staging, long offset, long length) {
                    RESUME.acquireUninterruptibly();
                }
            };
        }
    }

    public static final class Stalling extends AsyncMemory {
        @Override
        public String name() {
            return "stalling";
        }

        @Override
        public MemoryBuffer allocate(long bytes) {
            return new Buffer(bytes) {
                @Override
                public boolean isComplete() {
                    return false;
                }
            };
        }
    }
}
