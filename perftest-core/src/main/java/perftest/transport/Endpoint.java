package perftest.transport;

import java.util.Map;
import java.util.Optional;
import perftest.measure.Probe;
import perftest.platform.jvm.SpecializingLoader;
import perftest.spec.Failure;

/** One end of an established connection. Close it after its link. */
public interface Endpoint extends AutoCloseable {
    Route getRoute();

    default SharedBufferAddresses getSharedBuffers() {
        return SharedBufferAddresses.PRIVATE;
    }

    /** Creates the type of thread on which the link performs best. */
    default Thread newThread(Runnable task, String name) {
        return new Thread(task, name);
    }

    /** The thread that must run the link's worker, in place of a {@link #newThread}. */
    default Optional<PluginThread> getPluginThread() {
        return Optional.empty();
    }

    /**
     * Called after the workers of both ends have finished, while the test can still fail.
     *
     * @throws Failure if the connection does not close cleanly
     */
    default void shutDown() {}

    /** Called once, on the thread that will use the link. */
    Medium open(SpecializingLoader loader);

    /** Returns the last error that a lossy link ignored. Thread-safe. */
    default Optional<String> getLastIgnoredError() {
        return Optional.empty();
    }

    /** Returns the connection's current settings as text. */
    default Map<String, String> readSettings() {
        return Map.of();
    }

    /** Returns a thread-safe probe of the connection's numeric settings. */
    default Probe createSettingsProbe() {
        return sink -> {};
    }

    /** Returns a probe of the live counters. The link's thread reads it many times a second, so it must not allocate. */
    default Probe createCounterProbe() {
        return sink -> {};
    }

    @Override
    void close();
}
