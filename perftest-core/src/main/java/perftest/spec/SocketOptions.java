package perftest.spec;

import org.jspecify.annotations.Nullable;

/** The options of a flow's data sockets. Null selects the system default, and a null {@code tls} disables TLS. */
public record SocketOptions(
        @Nullable IoPath io,
        @Nullable Long sendBuffer,
        @Nullable Long receiveBuffer,
        @Nullable String congestion,
        boolean nagle,
        @Nullable Integer dscp,
        @Nullable Integer firstSourcePort,
        @Nullable TlsProvider tls) {
    /** Whether any option must be set before TCP's handshake, and so on the server's listening socket. */
    public boolean affectsHandshake() {
        return receiveBuffer != null || congestion != null;
    }
}
