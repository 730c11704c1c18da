package perftest.platform.linux;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * Uninitialized, page-aligned native memory that any thread may free. An {@code Arena} would write every page, and closing
 * a shared one needs a handshake with every thread.
 */
public final class NativeMemory implements AutoCloseable {
    public static final int PAGE_BYTES = 4096;

    @SuppressWarnings("restricted")
    private static final MemorySegment ADDRESS_SPACE = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private final long allocation;

    public NativeMemory(long bytes) {
        try {
            allocation = UnsafeApi.allocateMemory(bytes + PAGE_BYTES);
        } catch (OutOfMemoryError e) {
            throw new Failure("cannot allocate " + bytes + " bytes: out of memory");
        }
    }

    public static NativeMemory allocateZeroed(long bytes) {
        NativeMemory memory = new NativeMemory(bytes);
        zero(memory.address(), bytes);
        return memory;
    }

    /** Zeroes in chunks, since the JVM cannot reach a safepoint within one, and page faults can take seconds in total. */
    public static void zero(long address, long bytes) {
        for (long offset = 0; offset < bytes; offset += Units.MIB) {
            UnsafeApi.setMemory(address + offset, Math.min(Units.MIB, bytes - offset), (byte) 0);
        }
    }

    /** Returns a buffer over memory that the caller continues to own. */
    public static ByteBuffer asByteBuffer(long address, int length) {
        return ADDRESS_SPACE.asSlice(address, length).asByteBuffer();
    }

    public long address() {
        return BitUtil.align(allocation, PAGE_BYTES);
    }

    @Override
    public void close() {
        UnsafeApi.freeMemory(allocation);
    }
}
