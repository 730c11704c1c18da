package perftest.platform.linux;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import perftest.spec.Failure;

/** System calls that Java has no API for. All use {@code syscall}, since linking each function takes milliseconds. */
@SuppressWarnings("restricted")
public final class LibC {
    private static final String ARCHITECTURE = System.getProperty("os.arch", "");

    public static final boolean IS_ARM = ARCHITECTURE.equals("aarch64");
    static final int EINTR = 4;

    // System call numbers depend on the architecture.
    static final long READ = IS_ARM ? 63 : 0;
    static final long IOCTL = IS_ARM ? 29 : 16;
    static final long DUP = IS_ARM ? 23 : 32;
    static final long GETSOCKOPT = IS_ARM ? 209 : 55;
    static final long GETRUSAGE = IS_ARM ? 165 : 98;
    static final long EPOLL_CREATE1 = IS_ARM ? 20 : 291;
    static final long EPOLL_CTL = IS_ARM ? 21 : 233;
    static final long EPOLL_PWAIT = IS_ARM ? 22 : 281;
    static final long PPOLL = IS_ARM ? 73 : 271;
    static final long FUTEX = IS_ARM ? 98 : 202;
    static final long PERF_EVENT_OPEN = IS_ARM ? 241 : 298;
    public static final long SCHED_SETAFFINITY = IS_ARM ? 122 : 203;
    private static final long CLOSE = IS_ARM ? 57 : 3;

    private static final MethodHandle SYSCALL = linkFunction(
            "syscall",
            FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.firstVariadicArg(1),
            Linker.Option.captureCallState("errno"));

    private static final long ERRNO_OFFSET =
            Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final ThreadLocal<MemorySegment> CALL_STATE =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

    private LibC() {}

    /** Links a libc function. On an unsupported architecture, returns a handle that does nothing and returns 0. */
    static MethodHandle linkFunction(String name, FunctionDescriptor signature, Linker.Option... options) {
        if (!isSupportedArchitecture()) {
            return MethodHandles.empty(signature.toMethodType());
        }
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature, options);
    }

    public static boolean isSupportedArchitecture() {
        return IS_ARM || ARCHITECTURE.equals("amd64");
    }

    /** @throws Failure naming {@code feature}, if the architecture is unsupported */
    public static void requireSupportedArchitecture(String feature) {
        if (!isSupportedArchitecture()) {
            throw new Failure(feature + " needs an x86-64 or 64-bit Arm processor, and this one is " + ARCHITECTURE);
        }
    }

    /** Returns the result, or {@code -errno} on failure. The sixth argument is always 0. */
    public static long syscall(long number, long a, long b, long c, long d, long e) {
        MemorySegment state = CALL_STATE.get();
        try {
            long result = (long) SYSCALL.invokeExact(state, number, a, b, c, d, e, 0L);
            return result == -1 ? -state.get(JAVA_INT, ERRNO_OFFSET) : result;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    public static void close(int descriptor) {
        syscall(CLOSE, descriptor, 0, 0, 0, 0);
    }

    /** Returns {@code result}, or throws a {@link Failure} with {@code message} and the errno's text if it is negative. */
    public static long checkResult(long result, String message) {
        if (result < 0) {
            throw new Failure(message + ": " + describeErrno((int) -result));
        }
        return result;
    }

    private static String describeErrno(int errno) {
        try {
            MemorySegment text = (MemorySegment) linkFunction("strerror", FunctionDescriptor.of(ADDRESS, JAVA_INT))
                    .invokeExact(errno);
            return text.reinterpret(Long.MAX_VALUE).getString(0);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
