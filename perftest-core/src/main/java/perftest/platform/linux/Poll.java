package perftest.platform.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.UnsafeApi;
import perftest.text.Units;

/** Waits with ppoll(2), which needs no registration and so suits descriptors that live for one request. */
public final class Poll {
    public static final int IN = 1;
    public static final int OUT = 4;

    /** A descriptor that ppoll ignores. */
    public static final int NONE = -1;

    // The memory holds two of struct pollfd, followed by a struct timespec.
    private static final int POLLFD_BYTES = 8;
    private static final int EVENTS = 4;
    private static final int REVENTS = 6;
    private static final int TIMESPEC = 2 * POLLFD_BYTES;

    private final MemorySegment memory = Arena.ofAuto().allocate(TIMESPEC + 2 * Long.BYTES, Long.BYTES);

    public Poll() {
        LibC.requireSupportedArchitecture("connect_lat");
    }

    /** Waits for {@code events} on {@code first} or input on {@code second}, and returns whether {@code first} is ready. */
    public boolean await(int first, int events, int second, int timeoutMs) {
        long address = memory.address();
        UnsafeApi.putInt(address, first);
        UnsafeApi.putInt(address + EVENTS, events);
        UnsafeApi.putInt(address + POLLFD_BYTES, second);
        UnsafeApi.putInt(address + POLLFD_BYTES + EVENTS, IN);
        UnsafeApi.putLong(address + TIMESPEC, timeoutMs / 1000);
        UnsafeApi.putLong(address + TIMESPEC + Long.BYTES, timeoutMs % 1000 * Units.MILLISECOND_NS);
        // After EINTR no descriptor is ready, and the caller retries.
        LibC.syscall(LibC.PPOLL, address, 2, address + TIMESPEC, 0, 0);
        return UnsafeApi.getShort(address + REVENTS) != 0;
    }

    public boolean isSecondReady() {
        return UnsafeApi.getShort(memory.address() + POLLFD_BYTES + REVENTS) != 0;
    }
}
