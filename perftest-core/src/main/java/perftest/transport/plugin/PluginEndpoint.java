package perftest.transport.plugin;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.SpecializingLoader;
import perftest.spec.Failure;
import perftest.spi.MessageTransceiver;
import perftest.spi.MessageTransportProvider;
import perftest.spi.TransportContext;
import perftest.transport.Endpoint;
import perftest.transport.Medium;
import perftest.transport.PluginThread;
import perftest.transport.Route;

/** Owns one transceiver, and the thread on which it is opened, used and closed. */
final class PluginEndpoint implements Endpoint {
    private final PluginThread thread;
    private final int maxMessageBytes;
    private final PluginCall opening;
    private volatile @Nullable MessageTransceiver transceiver;
    private boolean isShutDown;

    /** Starts to open the transceiver, and returns at once. */
    PluginEndpoint(MessageTransportProvider provider, PluginThread thread, TransportContext context) {
        this.thread = thread;
        maxMessageBytes = context.maxMessageBytes();
        opening = new PluginCall(PluginThread.Call.OPEN, () -> {
            transceiver = requireNonNull(provider.open(context), "open returned null");
            return true;
        });
    }

    /** A call that runs on the plug-in's thread. */
    private final class PluginCall {
        final CompletableFuture<Optional<Failure>> outcome = new CompletableFuture<>();
        final FutureTask<Boolean> task;

        PluginCall(PluginThread.Call call, Callable<?> action) {
            task = new FutureTask<>(() -> {
                try {
                    thread.enter(call);
                    action.call();
                    return outcome.complete(Optional.empty());
                } catch (Exception | Error e) {
                    return outcome.complete(Optional.of(thread.createFailure(call, e)));
                } finally {
                    thread.exit();
                }
            });
            thread.execute(task, hang -> outcome.complete(Optional.of(hang)));
        }
    }

    /** @throws Failure if {@code open} has failed */
    boolean isOpen() {
        if (!opening.outcome.isDone()) {
            return false;
        }
        opening.outcome.join().ifPresent(failure -> {
            throw failure;
        });
        return true;
    }

    @Override
    public Route getRoute() {
        return new Route("", Route.STAGED, false, false);
    }

    @Override
    public Optional<PluginThread> getPluginThread() {
        return Optional.of(thread);
    }

    @Override
    public Medium open(SpecializingLoader code) {
        return new Medium.Messages(requireNonNull(transceiver), thread, maxMessageBytes);
    }

    @Override
    public void shutDown() {
        closeTransceiver().ifPresent(failure -> {
            throw failure;
        });
    }

    private Optional<Failure> closeTransceiver() {
        if (isShutDown) {
            return Optional.empty();
        }
        isShutDown = true;
        if (!opening.outcome.isDone()) {
            opening.task.cancel(true);
        }
        return new PluginCall(PluginThread.Call.CLOSE, () -> {
                    MessageTransceiver opened = transceiver;
                    if (opened != null) {
                        opened.close();
                    }
                    return true;
                })
                .outcome.join();
    }

    /** Without {@link #shutDown}, the test has failed already, and a further failure is not reported. */
    @Override
    public void close() {
        closeTransceiver();
        thread.close();
    }
}
