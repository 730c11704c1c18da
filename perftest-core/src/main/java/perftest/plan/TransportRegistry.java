package perftest.plan;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import perftest.option.Settings;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.spi.MemoryProvider;
import perftest.spi.TransportProvider;
import perftest.spi.TransportProvider.Capability;
import perftest.text.Names;

/**
 * The transports of this process, by name: the built-in ones, those on the class path, and those of {@link #loadPlugin}. A
 * name only selects among these, so no test option can load code.
 */
public final class TransportRegistry {
    private static final int BUILT_IN_COUNT = 4;
    private static final Map<String, TransportType> TYPES = new LinkedHashMap<>();
    private static final Map<Path, List<Path>> PLUGIN_JARS = new LinkedHashMap<>();
    private static final List<String> LOAD_ERRORS = new ArrayList<>();
    private static boolean hasScannedClassPath;

    static {
        scan(TransportProvider.class.getClassLoader(), BUILT_IN_COUNT).entries.forEach(TransportRegistry::register);
        TYPES.put(TransportType.OPENCL, TransportType.withoutProvider(TransportType.OPENCL, ""));
    }

    /** @param names the provider's name and its aliases */
    private record Entry(TransportType type, Set<String> names) {}

    private TransportRegistry() {}

    private static ProviderScan<TransportProvider, Entry> scan(ClassLoader loader, int builtInCount) {
        return new ProviderScan<>(TransportProvider.class, loader, builtInCount, TransportRegistry::createEntry);
    }

    private static Entry createEntry(TransportProvider provider) {
        TransportType type = TransportType.of(provider);
        Set<String> names = new HashSet<>(provider.aliases());
        names.add(type.name());
        names.forEach(ProviderScan::checkName);
        if (type.isPlugin() && !Set.of(Capability.NETWORK).containsAll(type.capabilities())) {
            throw new Failure("a plug-in may declare only the capability NETWORK");
        }
        return new Entry(type, names);
    }

    /**
     * Adds the providers of a jar, or of a directory of jars.
     *
     * @throws InputException if {@code path} is unreadable, has no provider, or has one whose name is already registered
     */
    public static synchronized void loadPlugin(Path path) {
        try {
            Path realPath = path.toRealPath();
            if (PLUGIN_JARS.containsKey(realPath)) {
                return;
            }
            scanClassPath();
            PluginClassLoader loader = PluginClassLoader.open(realPath);
            var scan = scan(loader, 0);
            boolean hasMemoryProvider = MemoryRegistry.loadPlugin(loader);
            if (scan.entries.isEmpty() && scan.errors.isEmpty() && !hasMemoryProvider) {
                throw new InputException("no provider is listed in META-INF/services/"
                        + TransportProvider.class.getName() + " or " + MemoryProvider.class.getName());
            }
            scan.entries.forEach(TransportRegistry::register);
            LOAD_ERRORS.addAll(scan.errors);
            PLUGIN_JARS.put(realPath, loader.jars);
        } catch (IOException | InputException e) {
            throw new InputException("--plugin " + path, e);
        }
    }

    /** Returns the jars of each path that was passed to {@link #loadPlugin}. */
    public static synchronized Map<Path, List<Path>> getPluginJars() {
        return new LinkedHashMap<>(PLUGIN_JARS);
    }

    public static synchronized List<TransportType> listTypes() {
        scanClassPath();
        return TYPES.values().stream().distinct().toList();
    }

    /** Returns one message for each provider that failed to load, whose name is therefore unknown. */
    public static synchronized List<String> getLoadErrors() {
        scanClassPath();
        return List.copyOf(LOAD_ERRORS);
    }

    private static void scanClassPath() {
        if (hasScannedClassPath) {
            return;
        }
        hasScannedClassPath = true;
        var scan = scan(TransportProvider.class.getClassLoader(), 0);
        LOAD_ERRORS.addAll(scan.errors);
        for (Entry entry : scan.entries) {
            try {
                register(entry);
            } catch (InputException e) {
                // The order of the class path must not decide which of two plug-ins is measured.
                String error = String.valueOf(e.getMessage());
                LOAD_ERRORS.add(error);
                TYPES.replaceAll(
                        (name, type) -> type.isPlugin() && entry.names().contains(name)
                                ? TransportType.withoutProvider(name, error)
                                : type);
            }
        }
    }

    private static void register(Entry entry) {
        for (String name : entry.names()) {
            TransportType registered = TYPES.get(name);
            if (registered != null) {
                throw new InputException("duplicate transport name '" + name + "': " + describeProvider(entry.type())
                        + " and " + describeProvider(registered));
            }
        }
        entry.names().forEach(name -> TYPES.put(name, entry.type()));
    }

    private static String describeProvider(TransportType type) {
        return type.provider() == null
                ? type.name()
                : type.provider().getClass().getName();
    }

    /** @throws InputException if {@code -x} names no transport */
    static synchronized TransportType resolve(Settings settings) {
        String name = settings.get(Options.TRANSPORT, "tcp");
        TransportType type = TYPES.get(name);
        if (type == null) {
            scanClassPath();
            type = TYPES.get(name);
        }
        if (type != null) {
            return type;
        } else if (UcxEnvironment.isUcxTransport(name)) {
            return TransportType.withoutProvider(settings.text(Options.TRANSPORT), "");
        } else if (!LOAD_ERRORS.isEmpty()) {
            return TransportType.withoutProvider(name, String.join("; ", LOAD_ERRORS));
        }
        List<String> names = listTypes().stream().map(TransportType::name).toList();
        throw new InputException(
                "-x: " + Names.newUnknownNameError("transport", name, names).getMessage()
                        + " (--plugin PATH adds a transport)");
    }

    /** Reports an unknown transport or memory type while its source, such as a batch line, is still known. */
    static void validate(Settings settings) {
        resolve(settings);
        MemoryRegistry.resolve(settings);
        Settings load = settings.get(Options.LOAD);
        if (load != null) {
            try {
                validate(load);
            } catch (InputException e) {
                throw e.at(Options.LOAD.spelling());
            }
        }
    }
}
