package perftest.transport.plugin;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.LongStream;
import perftest.spec.Failure;
import perftest.spec.Side;
import perftest.spi.MessageTransportProvider;
import perftest.spi.TransportContext;
import perftest.text.Units;
import perftest.transport.ConnectionContext;
import perftest.transport.Endpoint;
import perftest.transport.LinkRequest;
import perftest.transport.PluginThread;
import perftest.transport.Transport;

/**
 * Opens a flow's links through a plug-in, one at a time. The calling thread relays each {@link TransportContext#exchange},
 * so that plug-in code never holds the control connection.
 */
public record PluginTransport(
        String name,
        MessageTransportProvider provider,
        Map<String, String> options,
        InetAddress localAddress,
        InetAddress peerAddress)
        implements Transport {
    private static final long POLL_NS = Units.MILLISECOND_NS / 4;

    /** The true count is unknown; this is that of a socket with a selector. */
    @Override
    public int getDescriptorsPerLink(LinkRequest request) {
        return 3;
    }

    @Override
    public void connect(LinkRequest request, ConnectionContext peer, List<Endpoint> endpoints) {
        int maxMessageBytes = Math.max(
                MessageTransportProvider.CONTROL_MESSAGE_BYTES,
                Math.toIntExact(MessageTransportProvider.HEADER_BYTES + request.maxMessageBytes()));
        for (int index = 0; index < request.links(); index++) {
            PluginThread thread = new PluginThread(name, this::createThread, peer.timeoutNs());
            Context context = new Context(
                    peer.side() == Side.SERVER,
                    peer.getLinkNumber(index),
                    localAddress,
                    peerAddress,
                    maxMessageBytes,
                    Map.copyOf(options),
                    Duration.ofNanos(peer.timeoutNs()),
                    thread,
                    new LinkedBlockingQueue<>(),
                    new LinkedBlockingQueue<>());
            PluginEndpoint endpoint = new PluginEndpoint(provider, thread, context);
            endpoints.add(endpoint);
            relayExchanges(endpoint, context, peer);
        }
    }

    private Thread createThread(Runnable task) {
        Thread thread =
                Thread.ofPlatform().daemon().name("perftest-worker-" + name).unstarted(task);
        thread.setContextClassLoader(provider.getClass().getClassLoader());
        return thread;
    }

    /** A step is the length of a string and then its characters. An empty step says that {@code open} has returned. */
    private void relayExchanges(PluginEndpoint endpoint, Context context, ConnectionContext peer) {
        long[] peerStep = null;
        while (!endpoint.isOpen()) {
            String value = context.outgoing.poll();
            if (value != null) {
                peer.send(LongStream.concat(
                                LongStream.of(value.length()), value.chars().asLongStream())
                        .toArray());
                context.incoming.add(decode(peerStep == null ? peer.receive() : peerStep));
                peerStep = null;
            } else {
                // This also notices a peer whose open has failed.
                peerStep = peer.receive(POLL_NS).orElse(peerStep);
            }
        }
        peer.send();
        if ((peerStep == null ? peer.receive() : peerStep).length > 0) {
            throw createMismatchFailure();
        }
    }

    private String decode(long[] step) {
        if (step.length == 0) {
            throw createMismatchFailure();
        }
        StringBuilder value = new StringBuilder();
        for (int i = 1; i < step.length; i++) {
            value.append((char) step[i]);
        }
        return value.toString();
    }

    private Failure createMismatchFailure() {
        return new Failure("plug-in transport " + name + " called exchange more often on one end than on the other");
    }

    private record Context(
            boolean isServer,
            int linkIndex,
            InetAddress localAddress,
            InetAddress peerAddress,
            int maxMessageBytes,
            Map<String, String> options,
            Duration timeout,
            PluginThread thread,
            BlockingQueue<String> outgoing,
            BlockingQueue<String> incoming)
            implements TransportContext {
        @Override
        public String exchange(String value) throws InterruptedException {
            if (value.length() > MAX_EXCHANGE_LENGTH) {
                throw new IllegalArgumentException(
                        "exchange: length=" + value.length() + ", max=" + MAX_EXCHANGE_LENGTH);
            }
            // Waiting for the peer does not count against this end's timeout.
            thread.exit();
            try {
                outgoing.add(value);
                return incoming.take();
            } finally {
                thread.enter(PluginThread.Call.OPEN);
            }
        }
    }
}
