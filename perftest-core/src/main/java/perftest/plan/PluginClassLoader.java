package perftest.plan;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import perftest.spec.InputException;
import perftest.spi.TransportProvider;

/**
 * Loads one {@code --plugin}. It sees its own jars, the JDK and {@code perftest.spi}, so its versions of libraries such as
 * Netty and Agrona cannot conflict with those of perftest or of another plug-in.
 */
final class PluginClassLoader extends URLClassLoader {
    private static final String SPI_PREFIX = TransportProvider.class.getPackageName() + ".";

    final List<Path> jars;

    private PluginClassLoader(List<Path> jars, List<URL> urls) {
        super(urls.toArray(URL[]::new), getPlatformClassLoader());
        this.jars = jars;
    }

    /** @param path a jar, or a directory of jars */
    static PluginClassLoader open(Path path) throws IOException {
        List<Path> jars = List.of(path);
        if (Files.isDirectory(path)) {
            try (Stream<Path> files = Files.list(path)) {
                jars = files.filter(file -> file.toString().endsWith(".jar"))
                        .sorted()
                        .toList();
            }
        }
        if (jars.isEmpty()) {
            throw new InputException("the directory has no .jar file");
        }
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            try {
                // URLClassLoader would ignore an unreadable jar.
                new JarFile(jar.toFile()).close();
            } catch (IOException e) {
                throw new InputException("cannot read " + jar.getFileName() + " as a jar", e);
            }
            urls.add(jar.toUri().toURL());
        }
        return new PluginClassLoader(jars, urls);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return name.startsWith(SPI_PREFIX)
                ? TransportProvider.class.getClassLoader().loadClass(name)
                : super.loadClass(name, resolve);
    }
}
