package perftest.cli.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import perftest.plan.TransportRegistry;
import perftest.platform.jvm.DaemonThreads;

/**
 * The server of {@code -l}, whose JVM starts while this one parses its arguments. It idles until it receives its
 * options.
 */
public final class PrestartedServer {
    private static final AtomicReference<@Nullable CompletableFuture<ChildProcess>> STARTED = new AtomicReference<>();

    private PrestartedServer() {}

    /** A false positive costs a process start, and a false negative only the overlap. */
    public static void startIfLikely(List<String> arguments) {
        if (arguments.contains("-l") || arguments.contains("--loopback")) {
            STARTED.set(CompletableFuture.supplyAsync(
                    () -> start(List.of(), Set.of()), task -> DaemonThreads.start("perftest-early-server", task)));
        }
    }

    /** Returns the prestarted server if no JVM options or plug-ins are needed, and otherwise starts a new one. */
    static ChildProcess acquire(List<String> jvmOptions) {
        Set<Path> plugins = TransportRegistry.getPluginJars().keySet();
        return (jvmOptions.isEmpty() && plugins.isEmpty() ? takePrestarted() : Optional.<ChildProcess>empty())
                .orElseGet(() -> start(jvmOptions, plugins));
    }

    /** Kills the prestarted server unless it is in use. */
    public static void discard() {
        takePrestarted().ifPresent(ChildProcess::kill);
    }

    private static Optional<ChildProcess> takePrestarted() {
        return Optional.ofNullable(STARTED.getAndSet(null))
                .flatMap(child -> child.thenApply(Optional::of)
                        .exceptionally(notStarted -> Optional.empty())
                        .join());
    }

    private static ChildProcess start(List<String> jvmOptions, Set<Path> plugins) {
        return ChildProcess.startLocal("the server", ChildProcess.SERVER, jvmOptions, plugins);
    }
}
