package perftest.transport.socket;

import io.netty.channel.epoll.Epoll;
import io.netty.channel.uring.IoUring;
import java.util.Optional;
import perftest.spec.Failure;
import perftest.spec.IoPath;
import perftest.spec.SocketOptions;
import perftest.text.Names;

/** Checks which {@code --io} paths are available on this machine. */
public final class SocketPaths {

    private SocketPaths() {}

    /** Returns the reason why {@code path} is unavailable, or empty if it is available. */
    public static Optional<String> getUnavailabilityReason(IoPath path) {
        Throwable cause = switch (path) {
            case DIRECT, EPOLL -> Epoll.unavailabilityCause();
            case IO_URING -> IoUring.unavailabilityCause();
            case NIO -> null;
        };
        while (cause != null && cause.getCause() != null) {
            cause = cause.getCause();
        }
        return Optional.ofNullable(cause).map(Failure::describe);
    }

    /** The first call loads the native library. */
    public static boolean hasNativeLibrary() {
        return Epoll.isAvailable();
    }

    static void requireNativeLibrary(String feature) {
        if (!hasNativeLibrary()) {
            throw new Failure(feature + " needs Netty's native library, which did not load");
        }
    }

    static IoPath selectPath(SocketOptions options) {
        IoPath requested = options.io();
        if (requested == null) {
            return !hasNativeLibrary() ? IoPath.NIO : options.tls() == null ? IoPath.DIRECT : IoPath.EPOLL;
        }
        getUnavailabilityReason(requested).ifPresent(cause -> {
            throw new Failure("--io " + Names.of(requested) + " is not available: " + cause);
        });
        return requested;
    }
}
