package perftest.platform.jvm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads class-path resources. */
public final class Resources {
    private Resources() {}

    /** @param name relative to the class's package, unless it starts with a slash */
    public static byte[] read(Class<?> baseClass, String name) {
        try (InputStream in = requireNonNull(baseClass.getResourceAsStream(name), name)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
