package perftest.platform.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.UnsafeApi;

/** An epoll instance. The JDK's selector allocates per event, and Netty's epoll calls are not public. */
public final class Epoll implements AutoCloseable {
    public static final int IN = 1;
    public static final int OUT = 4;
    public static final int EDGE = 1 << 31;

    private static final int MAX_EVENTS = 1024;
    private static final int CLOSE_ON_EXEC = 0x80000;
    private static final int ADD = 1;
    private static final int MODIFY = 3;

    /** A struct epoll_event is packed only on x86. */
    private static final int KEY_OFFSET = LibC.IS_ARM ? 8 : 4;

    private static final int EVENT_BYTES = KEY_OFFSET + Long.BYTES;

    private final int descriptor;

    /** The argument of epoll_ctl, followed by the results of epoll_pwait. */
    private final MemorySegment memory = Arena.ofAuto().allocate((MAX_EVENTS + 1L) * EVENT_BYTES, Long.BYTES);

    private final long events = memory.address() + EVENT_BYTES;

    public Epoll() {
        LibC.requireSupportedArchitecture("--connections on --io direct");
        descriptor = (int)
                LibC.checkResult(LibC.syscall(LibC.EPOLL_CREATE1, CLOSE_ON_EXEC, 0, 0, 0, 0), "epoll_create1 failed");
    }

    public void add(int socket, int eventMask, int key) {
        callEpollCtl(ADD, socket, eventMask, key);
    }

    public void modify(int socket, int eventMask, int key) {
        callEpollCtl(MODIFY, socket, eventMask, key);
    }

    private void callEpollCtl(int operation, int socket, int eventMask, int key) {
        UnsafeApi.putInt(memory.address(), eventMask);
        UnsafeApi.putInt(memory.address() + KEY_OFFSET, key);
        LibC.checkResult(
                LibC.syscall(LibC.EPOLL_CTL, descriptor, operation, socket, memory.address(), 0), "epoll_ctl failed");
    }

    /** Returns the number of events. */
    public int await(int timeoutMs) {
        long count = LibC.syscall(LibC.EPOLL_PWAIT, descriptor, events, MAX_EVENTS, timeoutMs, 0);
        return count == -LibC.EINTR ? 0 : (int) LibC.checkResult(count, "epoll_pwait failed");
    }

    public int getEventMask(int eventIndex) {
        return UnsafeApi.getInt(events + (long) eventIndex * EVENT_BYTES);
    }

    public int getKey(int eventIndex) {
        return UnsafeApi.getInt(events + (long) eventIndex * EVENT_BYTES + KEY_OFFSET);
    }

    @Override
    public void close() {
        LibC.close(descriptor);
    }
}
