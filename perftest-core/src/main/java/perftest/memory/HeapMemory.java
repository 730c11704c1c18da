package perftest.memory;

import java.lang.foreign.MemorySegment;
import perftest.spec.MemoryType;
import perftest.spi.MemoryBuffer;
import perftest.spi.MemoryProvider;

/** {@code -m heap}: a Java array. An array of longs can exceed 2 GiB, and is aligned for atomics. */
public final class HeapMemory implements MemoryProvider {
    @Override
    public String name() {
        return MemoryType.HEAP.name();
    }

    @Override
    public MemoryBuffer allocate(long bytes) {
        return new SegmentBuffer(MemorySegment.ofArray(new long[Math.toIntExact(bytes / Long.BYTES + 1)]), () -> {});
    }
}
