package perftest.plan;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import perftest.spi.MessageTransportProvider;
import perftest.spi.TransportProvider;
import perftest.spi.TransportProvider.Capability;

/**
 * A resolved value of {@code -x}. It copies its provider's properties, so that planning runs no plug-in code.
 *
 * @param provider null for OpenCL, and for a transport that cannot run
 * @param maxMessageBytes the message size limit of a plug-in
 * @param loadError why a provider is unusable; usually empty
 */
public record TransportType(
        String name,
        @Nullable TransportProvider provider,
        Set<Capability> capabilities,
        Set<String> optionNames,
        int maxMessageBytes,
        String loadError) {
    /** Selects the copy test, which has no peer and no link. */
    public static final String OPENCL = "opencl";

    static TransportType of(TransportProvider provider) {
        MessageTransportProvider plugin = provider instanceof MessageTransportProvider messages ? messages : null;
        return new TransportType(
                provider.name(),
                provider,
                Set.copyOf(provider.capabilities()),
                plugin == null ? Set.of() : Set.copyOf(plugin.optionNames()),
                plugin == null ? Integer.MAX_VALUE : plugin.maxMessageBytes(),
                "");
    }

    static TransportType withoutProvider(String name, String loadError) {
        return new TransportType(name, null, Set.of(), Set.of(), Integer.MAX_VALUE, loadError);
    }

    public boolean isDevice() {
        return name.equals(OPENCL);
    }

    public boolean isPlugin() {
        return provider instanceof MessageTransportProvider;
    }

    /** Whether it can connect different hosts. */
    public boolean isNetwork() {
        return capabilities.contains(Capability.NETWORK);
    }

    /** Whether its payload goes through sockets that perftest owns. */
    public boolean isSocket() {
        return capabilities.contains(Capability.SOCKET);
    }

    /** Whether perftest itself copies the payload to where the receiver reads it. */
    public boolean isMemory() {
        return !isSocket() && !isPlugin();
    }

    /** Whether messages can be lost, duplicated or reordered. */
    public boolean isLossy() {
        return capabilities.contains(Capability.LOSSY);
    }

    /** Whether it has a slow start, and queues all data that is sent. */
    public boolean hasCongestionControl() {
        return isNetwork() && !isLossy();
    }

    /** Whether it is the built-in {@code tcp}, whose kernel state can be read. */
    public boolean isTcp() {
        return isSocket() && hasCongestionControl();
    }
}
