package perftest.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.SelectableChannel;
import java.util.function.ObjLongConsumer;
import perftest.measure.Metric;
import perftest.measure.Probe;

/** Reads a datagram socket's drop count from SO_MEMINFO, without Netty's native library. */
public final class SocketDropProbe implements Probe {
    private static final int SOL_SOCKET = 1;
    private static final int SO_MEMINFO = 55;
    private static final int DROPS_INDEX = 8;

    private final int descriptor;
    private final MemorySegment counters = Arena.ofAuto().allocate(JAVA_INT, DROPS_INDEX + 1);
    private final MemorySegment length = Arena.ofAuto().allocate(JAVA_INT);

    private SocketDropProbe(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Returns a no-op probe if this JVM cannot make the system call. */
    public static Probe of(SelectableChannel socket) {
        return LibC.isSupportedArchitecture() && FileDescriptors.isAccessible()
                ? new SocketDropProbe(FileDescriptors.of(socket))
                : sink -> {};
    }

    @Override
    public synchronized void read(ObjLongConsumer<Metric> sink) {
        length.set(JAVA_INT, 0, (int) counters.byteSize());
        long result =
                LibC.syscall(LibC.GETSOCKOPT, descriptor, SOL_SOCKET, SO_MEMINFO, counters.address(), length.address());
        if (result == 0 && length.get(JAVA_INT, 0) == counters.byteSize()) {
            sink.accept(Metric.SOCKET_DROPS, Integer.toUnsignedLong(counters.getAtIndex(JAVA_INT, DROPS_INDEX)));
        }
    }
}
