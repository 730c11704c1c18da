package perftest.cli.launch;

import java.net.URISyntaxException;
import java.nio.file.Path;
import perftest.spec.Failure;

/** The installation directory, which holds the launcher script, {@code lib/} and {@code batch/}. */
public final class Installation {
    private Installation() {}

    public static Path getHome() {
        try {
            Path jar = Path.of(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return jar.resolve("../..").normalize();
        } catch (URISyntaxException e) {
            throw new Failure("cannot locate the installation directory", e);
        }
    }

    static Path getLauncher() {
        return getHome().resolve("perftest");
    }
}
