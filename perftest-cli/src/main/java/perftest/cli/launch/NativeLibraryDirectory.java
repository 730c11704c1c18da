package perftest.cli.launch;

import java.io.File;
import java.io.IOException;
import java.util.List;
import perftest.device.Lwjgl;

/** Selects the directory into which Netty and LWJGL extract their native libraries. It must allow execution. */
public final class NativeLibraryDirectory {
    private static final List<String> PROPERTIES = List.of("io.netty.native.workdir", Lwjgl.DIRECTORY_PROPERTY);

    private NativeLibraryDirectory() {}

    /** Some hosts mount the temporary directory {@code noexec}, and others the home directories. */
    public static void configure() {
        String cacheHome = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String cache =
                (cacheHome.isEmpty() ? System.getenv().getOrDefault("HOME", "/nonexistent") + "/.cache" : cacheHome)
                        + "/perftest";
        for (String directory : List.of(System.getProperty("java.io.tmpdir"), cache)) {
            if (allowsExecution(directory)) {
                for (String property : PROPERTIES) {
                    System.getProperties().putIfAbsent(property, directory);
                }
                return;
            }
        }
    }

    /** access(2) refuses execution on a {@code noexec} mount. A secure random name would slow every start. */
    private static boolean allowsExecution(String directory) {
        File probe = new File(directory, ".perftest-" + System.nanoTime());
        try {
            if (!probe.createNewFile()) {
                return false;
            }
            boolean executable = probe.setExecutable(true) && probe.canExecute();
            return probe.delete() && executable;
        } catch (IOException e) {
            return false;
        }
    }
}
