package perftest.memory;

import java.lang.foreign.MemorySegment;
import perftest.platform.linux.NativeMemory;
import perftest.spec.MemoryType;
import perftest.spi.MemoryBuffer;
import perftest.spi.MemoryProvider;

/** {@code -m host}: page-aligned native memory. Zeroing it keeps the page faults out of the measurement. */
public final class HostMemory implements MemoryProvider {
    @Override
    public String name() {
        return MemoryType.HOST.name();
    }

    @Override
    @SuppressWarnings("restricted")
    public MemoryBuffer allocate(long bytes) {
        NativeMemory memory = NativeMemory.allocateZeroed(bytes);
        return new SegmentBuffer(MemorySegment.ofAddress(memory.address()).reinterpret(bytes), memory::close);
    }
}
