package perftest.platform.jvm;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import perftest.spec.Failure;

/**
 * Loads a private copy of the classes in the {@code hot} packages for one kind of test. The JIT profiles and compiles each copy
 * separately, so that a result does not depend on earlier tests.
 *
 * Other code reaches those classes only through a {@link #newFactory} whose interface is declared outside them.
 */
public final class SpecializingLoader extends ClassLoader {
    private static final int MAX_CACHED_LOADERS = 128;
    private static final Map<List<?>, SpecializingLoader> LRU_CACHE = new LinkedHashMap<>(16, 0.75f, true);
    private static final Map<String, byte[]> CLASS_FILES = new ConcurrentHashMap<>();

    private final Set<JitFlag> flags;

    private SpecializingLoader(Set<JitFlag> flags) {
        super(SpecializingLoader.class.getClassLoader());
        this.flags = flags;
    }

    /** @param kind equal for tests that take the same branches, apart from those that {@code flags} control */
    public static synchronized SpecializingLoader of(Set<JitFlag> flags, List<?> kind) {
        SpecializingLoader loader = LRU_CACHE.computeIfAbsent(List.of(flags, kind), _ -> new SpecializingLoader(flags));
        if (LRU_CACHE.size() > MAX_CACHED_LOADERS) {
            LRU_CACHE.remove(LRU_CACHE.keySet().iterator().next());
        }
        return loader;
    }

    /** Instantiates this loader's copy of {@code implementation}, which must have a public no-argument constructor. */
    public <T> T newFactory(Class<T> api, Class<? extends T> implementation) {
        try {
            return loadClass(implementation.getName())
                    .asSubclass(api)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new Failure("cannot instantiate " + implementation.getName(), e);
        }
    }

    public boolean hasFlag(JitFlag flag) {
        return flags.contains(flag);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("perftest.") || !name.contains(".hot.")) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] bytes = CLASS_FILES.computeIfAbsent(
                "/" + name.replace('.', '/') + ".class", file -> Resources.read(SpecializingLoader.class, file));
        return defineClass(name, bytes, 0, bytes.length);
    }
}
