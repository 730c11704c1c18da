package perftest.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.UnsafeApi;
import perftest.text.Units;

/** Blocks on a word of shared memory until another process wakes it (see futex(2)). */
public final class Futex {
    private static final long FUTEX_WAIT = 0;
    private static final long FUTEX_WAKE = 1;

    private final MemorySegment timespec = Arena.ofAuto().allocate(JAVA_LONG, 2);

    public Futex() {
        LibC.requireSupportedArchitecture("-E sleep on shared memory");
    }

    /** Returns immediately unless the word at {@code address} equals {@code expected}. {@code timeoutMs} must be below 1000. */
    public void await(long address, int expected, int timeoutMs) {
        UnsafeApi.putLong(timespec.address() + Long.BYTES, timeoutMs * Units.MILLISECOND_NS);
        LibC.syscall(LibC.FUTEX, address, FUTEX_WAIT, expected, timespec.address(), 0);
    }

    public void wake(long address) {
        LibC.syscall(LibC.FUTEX, address, FUTEX_WAKE, 1, 0, 0);
    }
}
