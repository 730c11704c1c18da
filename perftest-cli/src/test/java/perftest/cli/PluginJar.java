package perftest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import example.DatagramPlugin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;

/** Packs {@link DatagramPlugin} and its nested classes. */
final class PluginJar {
    private PluginJar() {}

    /** @param providers the class names for the service file */
    static void write(Path file, String... providers) throws IOException {
        Files.createDirectories(file.getParent());
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
            jar.putNextEntry(new ZipEntry("META-INF/services/perftest.spi.TransportProvider"));
            jar.write(String.join("\n", providers).getBytes(UTF_8));
            for (Class<?> type : DatagramPlugin.class.getNestMembers()) {
                String name = type.getName().replace('.', '/') + ".class";
                jar.putNextEntry(new ZipEntry(name));
                try (InputStream bytes = type.getResourceAsStream("/" + name)) {
                    bytes.transferTo(jar);
                }
            }
        }
    }
}
