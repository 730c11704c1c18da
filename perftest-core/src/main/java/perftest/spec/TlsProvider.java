package perftest.spec;

/** The values of {@code --tls-provider}. */
public enum TlsProvider {
    /** BoringSSL where it loads, and otherwise the JDK's engine. */
    AUTO,
    BORINGSSL,
    JDK
}
