package perftest.plan;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import perftest.option.Settings;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.spec.MemoryType;
import perftest.spec.Options;
import perftest.spec.SendReceive;
import perftest.spi.MemoryProvider;
import perftest.text.Names;

/** The memory providers of this process: the built-in ones, those on the class path, and those of {@code --plugin}. */
public final class MemoryRegistry {
    private static final int BUILT_IN_COUNT = 2;
    private static final Map<String, MemoryProvider> PROVIDERS = new LinkedHashMap<>();
    private static final List<String> LOAD_ERRORS = new ArrayList<>();
    private static boolean hasScannedClassPath;

    static {
        scan(MemoryProvider.class.getClassLoader(), BUILT_IN_COUNT);
    }

    private MemoryRegistry() {}

    /** Adds the providers of a plug-in, and returns whether it lists any. */
    static synchronized boolean loadPlugin(ClassLoader loader) {
        scanClassPath();
        return scan(loader, 0);
    }

    public static synchronized List<String> listNames() {
        scanClassPath();
        return List.copyOf(PROVIDERS.keySet());
    }

    /** One line for each provider that failed to load. */
    public static synchronized List<String> getLoadErrors() {
        scanClassPath();
        return List.copyOf(LOAD_ERRORS);
    }

    private static void scanClassPath() {
        if (!hasScannedClassPath) {
            hasScannedClassPath = true;
            scan(MemoryProvider.class.getClassLoader(), 0);
        }
    }

    private static boolean scan(ClassLoader loader, int builtInCount) {
        var scan = new ProviderScan<>(
                MemoryProvider.class,
                loader,
                builtInCount,
                provider -> Map.entry(ProviderScan.checkName(provider.name()), provider));
        LOAD_ERRORS.addAll(scan.errors);
        for (Map.Entry<String, MemoryProvider> entry : scan.entries) {
            String name = entry.getKey();
            if (name.equals(MemoryType.PINNED.name()) || PROVIDERS.putIfAbsent(name, entry.getValue()) != null) {
                throw new InputException("duplicate memory type '" + name + "': "
                        + entry.getValue().getClass().getName());
            }
        }
        return !scan.entries.isEmpty() || !scan.errors.isEmpty();
    }

    static synchronized Optional<MemoryProvider> find(MemoryType type) {
        if (type.isPlugin()) {
            scanClassPath();
        }
        return Optional.ofNullable(PROVIDERS.get(type.name()));
    }

    /** @throws Failure if {@code type} has no provider */
    public static synchronized MemoryProvider get(MemoryType type) {
        return find(type)
                .orElseThrow(() -> new Failure(
                        "memory type " + type.name() + " is not available: " + String.join("; ", LOAD_ERRORS)));
    }

    /** @throws InputException if {@code -m} has an unknown name, unless a provider failed to load, which may have that name */
    static SendReceive<MemoryType> resolve(Settings settings) {
        SendReceive<MemoryType> memory =
                settings.get(Options.MEMORY, new SendReceive<>(MemoryType.HOST, MemoryType.HOST));
        validate(memory.send());
        validate(memory.receive());
        return memory;
    }

    private static synchronized void validate(MemoryType type) {
        if (type.isPlugin() && !MemoryType.isGpuType(type.name()) && find(type).isEmpty() && LOAD_ERRORS.isEmpty()) {
            List<String> names = new ArrayList<>(PROVIDERS.keySet());
            names.add(MemoryType.PINNED.name());
            throw new InputException("-m: "
                    + Names.newUnknownNameError("memory type", type.name(), names)
                            .getMessage() + " (--plugin PATH adds a memory type)");
        }
    }
}
