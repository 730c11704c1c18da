package perftest.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** libc's memcpy and memset, which are tuned per CPU model. The JVM cannot reach a safepoint during a call. */
public final class LibcMemory {
    private static final MethodHandle MEMCPY = link("memcpy");
    private static final MethodHandle MEMSET = link("memset");

    private LibcMemory() {}

    public static boolean isAvailable() {
        return LibC.isSupportedArchitecture();
    }

    /** Each argument is passed in a 64-bit register, so one signature fits both functions. */
    private static MethodHandle link(String name) {
        return LibC.linkFunction(
                name, FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_LONG), Linker.Option.critical(false));
    }

    public static void memcpy(long to, long from, long length) {
        try {
            MEMCPY.invokeExact(to, from, length);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    public static void memset(long to, byte value, long length) {
        try {
            MEMSET.invokeExact(to, (long) value, length);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }
}
