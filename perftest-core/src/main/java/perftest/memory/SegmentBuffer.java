package perftest.memory;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import perftest.spi.MemoryBuffer;

/** Memory that the CPU can address, so copies are synchronous. */
record SegmentBuffer(MemorySegment memory, Runnable free) implements MemoryBuffer {
    @Override
    public Optional<MemorySegment> segment() {
        return Optional.of(memory);
    }

    @Override
    public void copyIn(MemorySegment staging, long offset, long length) {
        MemorySegment.copy(staging, offset, memory, offset, length);
    }

    @Override
    public void copyOut(MemorySegment staging, long offset, long length) {
        MemorySegment.copy(memory, offset, staging, offset, length);
    }

    @Override
    public void close() {
        free.run();
    }
}
