package perftest.spi;

/**
 * A value of {@code -m}. A provider has a public constructor without parameters, and is listed in
 * {@code META-INF/services/perftest.spi.MemoryProvider}. The constructor and {@link #name} run whenever providers are
 * listed, so they must not load native code or start threads. An exception from any other method fails the test.
 */
public interface MemoryProvider {
    /** The name in {@code -m}: lower-case letters, digits, {@code -} and {@code _}. */
    String name();

    /** Allocates {@code bytes}, which may be 0. Each measuring thread allocates, uses and closes its own buffers. */
    MemoryBuffer allocate(long bytes);
}
