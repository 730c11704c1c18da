package perftest.transport;

import java.util.List;
import perftest.spec.Failure;
import perftest.spec.SkipException;
import perftest.spi.TransportProvider;

/** Connects the links of one flow. Both ends of the session call it concurrently. */
public interface Transport extends TransportProvider {
    /** Returns the descriptors that each link keeps open, so that a test can be rejected before it exhausts them. */
    int getDescriptorsPerLink(LinkRequest request);

    /**
     * Adds each link's endpoint to {@code endpoints} as soon as it owns a resource. The caller closes them, also on failure.
     *
     * @throws Failure naming the cause; {@link SkipException} if the two ends cannot use this transport
     */
    void connect(LinkRequest request, ConnectionContext peer, List<Endpoint> endpoints);
}
