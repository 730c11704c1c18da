package perftest.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.text.Units;

/** Reads the kernel's arrival time of the last datagram received on a socket, which excludes any delay in the reader. */
public final class ReceiveTimestamp {
    private static final long SIOCGSTAMPNS = 0x8907;

    /** No datagram has a timestamp yet. */
    private static final int ENOENT = 2;

    private final int descriptor;
    private final MemorySegment timespec = Arena.ofAuto().allocate(JAVA_LONG, 2);

    private ReceiveTimestamp(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Enables timestamps on {@code descriptor}, as the first ioctl does. Returns null if they are unsupported. */
    public static @Nullable ReceiveTimestamp of(int descriptor) {
        ReceiveTimestamp timestamp = new ReceiveTimestamp(descriptor);
        long result = timestamp.callIoctl();
        return LibC.isSupportedArchitecture() && (result == 0 || result == -ENOENT) ? timestamp : null;
    }

    private long callIoctl() {
        return LibC.syscall(LibC.IOCTL, descriptor, SIOCGSTAMPNS, timespec.address(), 0, 0);
    }

    public long getArrivalNs() {
        callIoctl();
        long address = timespec.address();
        return UnsafeApi.getLong(address) * Units.SECOND_NS + UnsafeApi.getLong(address + Long.BYTES);
    }
}
