package perftest.platform.linux;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;

/** Gets the file descriptors of the JDK's channels, for which there is no public API. */
public final class FileDescriptors {
    /** Null unless {@code sun.nio.ch} is open. It is called per connection, where reflection would be too slow. */
    private static final @Nullable MethodHandle GETTER = findGetter();

    private FileDescriptors() {}

    static boolean isAccessible() {
        return GETTER != null;
    }

    /** Returns the descriptor, which {@code channel} continues to own. */
    public static int of(SelectableChannel channel) {
        if (GETTER == null) {
            throw new Failure(
                    "cannot access a socket's descriptor; start Java with --add-opens java.base/sun.nio.ch=ALL-UNNAMED");
        }
        try {
            return (int) GETTER.invokeExact(channel);
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private static @Nullable MethodHandle findGetter() {
        try {
            return MethodHandles.lookup()
                    .unreflect(Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal"))
                    .asType(MethodType.methodType(int.class, SelectableChannel.class));
        } catch (ReflectiveOperationException notOpen) {
            return null;
        }
    }

    /** Returns a duplicate descriptor, which the caller must close. */
    public static int duplicate(SelectableChannel channel) {
        LibC.requireSupportedArchitecture("this --io");
        return (int) LibC.checkResult(LibC.syscall(LibC.DUP, of(channel), 0, 0, 0, 0), "cannot duplicate a socket");
    }
}
