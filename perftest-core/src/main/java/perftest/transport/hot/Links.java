package perftest.transport.hot;

import perftest.transport.LinkFactory;
import perftest.transport.Medium;
import perftest.transport.WaitContext;

/** Only its own factory method refers to each link class, so a loader loads one subclass, which the JIT devirtualizes. */
public final class Links implements LinkFactory {
    @Override
    // A pattern switch would be linked again in each loader, which takes milliseconds.
    @SuppressWarnings("IfChainToSwitch")
    public BufferedLink open(Medium medium, WaitContext waitContext) {
        try {
            if (medium instanceof Medium.ByteStream stream) {
                return StreamLink.create(stream, waitContext);
            } else if (medium instanceof Medium.Datagrams datagrams) {
                return DatagramLink.create(datagrams, waitContext);
            } else if (medium instanceof Medium.Rings rings) {
                return RingLink.create(rings, waitContext);
            } else if (medium instanceof Medium.Messages messages) {
                return MessageLink.create(messages, waitContext);
            }
            throw new AssertionError(medium);
        } catch (RuntimeException | Error e) {
            medium.close();
            throw e;
        }
    }
}
