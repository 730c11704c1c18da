package example;

import io.aeron.Aeron;
import io.aeron.FragmentAssembler;
import io.aeron.Publication;
import io.aeron.RethrowingErrorHandler;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import java.nio.ByteBuffer;
import java.util.Set;
import org.agrona.BitUtil;
import org.agrona.CloseHelper;
import org.agrona.concurrent.UnsafeBuffer;
import perftest.spi.MessageTransceiver;
import perftest.spi.MessageTransportProvider;
import perftest.spi.TransportContext;

/** Aeron with an embedded media driver, which the {@code aeron.*} system properties configure. */
public abstract class AeronTransport implements MessageTransportProvider {
    private static MediaDriver driver;
    private static int linkCount;

    public static final class Ipc extends AeronTransport {
        @Override
        public String name() {
            return "aeron-ipc";
        }
    }

    public static final class Udp extends AeronTransport {
        @Override
        public String name() {
            return "aeron-udp";
        }

        @Override
        public Set<Capability> capabilities() {
            return Set.of(Capability.NETWORK);
        }
    }

    /** The links of a process share one driver, which stops with the last so that it disturbs no other test. */
    private static synchronized String acquireDriver() {
        if (linkCount == 0) {
            driver = MediaDriver.launchEmbedded(new MediaDriver.Context().dirDeleteOnShutdown(true));
        }
        linkCount++;
        return driver.aeronDirectoryName();
    }

    private static synchronized void releaseDriver() {
        if (--linkCount == 0) {
            driver.close();
        }
    }

    @Override
    public MessageTransceiver open(TransportContext context) throws InterruptedException {
        Transceiver transceiver = new Transceiver();
        try {
            transceiver.connect(context, this instanceof Udp);
            return transceiver;
        } catch (InterruptedException | RuntimeException e) {
            transceiver.close();
            throw e;
        }
    }

    private static final class Transceiver implements MessageTransceiver {
        private final UnsafeBuffer source = new UnsafeBuffer();
        private ByteBuffer target;
        private final FragmentAssembler assembler =
                new FragmentAssembler((buffer, offset, length, _) -> buffer.getBytes(offset, target, length));
        private boolean hasDriver;
        private Aeron aeron;
        private Subscription subscription;
        private Publication publication;

        void connect(TransportContext context, boolean isUdp) throws InterruptedException {
            // With IPC, both ends use the server's driver.
            String directory = isUdp || context.isServer() ? acquireDriver() : "";
            hasDriver = !directory.isEmpty();
            String peerDirectory = context.exchange(directory);
            // The default error handler can exit the process.
            aeron = Aeron.connect(new Aeron.Context()
                    .aeronDirectoryName(hasDriver ? directory : peerDirectory)
                    .errorHandler(_ -> {})
                    .subscriberErrorHandler(new RethrowingErrorHandler()));
            String host = context.localAddress().getHostAddress();
            String channel = isUdp
                    ? "aeron:udp?endpoint=" + (host.contains(":") ? "[" + host + "]" : host) + ":0"
                    : "aeron:ipc?alias=perftest";
            subscription = aeron.addSubscription(channel, (int) aeron.nextCorrelationId());
            while (isUdp && subscription.resolvedEndpoint() == null) {
                Thread.sleep(1);
            }
            String peerChannel = context.exchange(subscription.tryResolveChannelEndpointPort());
            int peerStreamId = Integer.parseInt(context.exchange(Integer.toString(subscription.streamId())));
            // A message may take an eighth of a term.
            int termLength = Math.max(1 << 20, BitUtil.findNextPositivePowerOfTwo(8 * context.maxMessageBytes()));
            publication = aeron.addExclusivePublication(peerChannel + "|term-length=" + termLength, peerStreamId);
            while (!publication.isConnected() || !subscription.isConnected()) {
                Thread.sleep(1);
            }
        }

        @Override
        public boolean send(ByteBuffer message) {
            source.wrap(message);
            long result = publication.offer(source, message.position(), message.remaining());
            if (result < 0 && result != Publication.BACK_PRESSURED && result != Publication.ADMIN_ACTION) {
                throw new IllegalStateException(Publication.errorString(result));
            }
            return result > 0;
        }

        @Override
        public boolean receive(ByteBuffer target) {
            this.target = target;
            while (target.position() == 0 && subscription.poll(assembler, 1) > 0) {}
            return target.position() > 0;
        }

        @Override
        public void close() {
            CloseHelper.closeAll(aeron, hasDriver ? AeronTransport::releaseDriver : null);
        }
    }
}
