package perftest.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.agrona.IoUtil;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.Library;
import org.lwjgl.system.Platform;
import perftest.platform.jvm.Resources;
import perftest.text.Names;

/** LWJGL's native library, which calls OpenCL. Initializing this class loads it. */
public final class Lwjgl {
    /** LWJGL's system property for its extraction directory; the default is the temporary directory. */
    public static final String DIRECTORY_PROPERTY = "org.lwjgl.system.SharedLibraryExtractPath";

    private static final boolean LOADED = load();

    private Lwjgl() {}

    /** False if the temporary directory cannot hold a library, or the build has none for this architecture. */
    static boolean isLoaded() {
        return LOADED;
    }

    private static boolean load() {
        Configuration.DEBUG_STREAM.set(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        try {
            // By default LWJGL extracts into predictable directories, which another user could create first.
            Path directory = Files.createTempDirectory(
                    Path.of(System.getProperty(DIRECTORY_PROPERTY, System.getProperty("java.io.tmpdir"))), "perftest");
            try {
                String resource = "/linux/" + Names.of(Platform.getArchitecture()) + "/org/lwjgl/liblwjgl.so";
                Path library = Files.write(directory.resolve("liblwjgl.so"), Resources.read(Library.class, resource));
                Configuration.LIBRARY_NAME.set(library.toAbsolutePath().toString());
                Library.initialize();
                return true;
            } finally {
                IoUtil.delete(directory.toFile(), true);
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            return false;
        }
    }
}
