package perftest.plan;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import perftest.spec.Failure;

/** The providers that one class loader lists. One that throws or hangs while it loads does not affect the others. */
final class ProviderScan<P, E> {

    private static final int LOAD_TIMEOUT_S = 5;

    final List<E> entries = new ArrayList<>();
    final List<String> errors = new ArrayList<>();

    /**
     * @param builtInCount the number of perftest's own providers, to load only those; 0 to load only the others
     * @param createEntry reads and validates a provider's properties
     */
    ProviderScan(Class<P> service, ClassLoader loader, int builtInCount, Function<P, E> createEntry) {
        boolean builtIn = builtInCount > 0;
        Iterator<ServiceLoader.Provider<P>> providers =
                ServiceLoader.load(service, loader).stream().iterator();
        // Searching the rest of the class path would open every jar, which slows the start-up.
        while (!builtIn || entries.size() < builtInCount) {
            try {
                if (!providers.hasNext()) {
                    return;
                }
                ServiceLoader.Provider<P> provider = providers.next();
                if (builtIn && isBuiltIn(provider)) {
                    entries.add(createEntry.apply(provider.get()));
                } else if (!builtIn && !isBuiltIn(provider)) {
                    loadWithTimeout(provider, createEntry);
                }
            } catch (ServiceConfigurationError | LinkageError e) {
                errors.add("a provider failed to load: " + e);
            }
        }
    }

    private static boolean isBuiltIn(ServiceLoader.Provider<?> provider) {
        String className = provider.type().getName();
        return className.startsWith("perftest.transport.") || className.startsWith("perftest.memory.");
    }

    private void loadWithTimeout(ServiceLoader.Provider<P> provider, Function<P, E> createEntry) {
        String className = provider.type().getName();
        FutureTask<E> task = new FutureTask<>(() -> createEntry.apply(provider.get()));
        Thread thread =
                Thread.ofPlatform().daemon().name("perftest-plugin-loader").unstarted(task);
        thread.setContextClassLoader(provider.type().getClassLoader());
        thread.start();
        try {
            entries.add(task.get(LOAD_TIMEOUT_S, TimeUnit.SECONDS));
        } catch (ExecutionException e) {
            errors.add(className + " failed to load: " + Failure.describe(e));
        } catch (TimeoutException e) {
            task.cancel(true);
            errors.add(className + " did not load within " + LOAD_TIMEOUT_S + "s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            errors.add("interrupted while loading " + className);
        }
    }

    static String checkName(String name) {
        if (name == null || !name.matches("[a-z0-9][a-z0-9_-]*")) {
            throw new Failure("invalid name '" + name + "': expected lower-case letters, digits, - and _");
        }
        return name;
    }
}
