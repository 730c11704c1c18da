package example;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.Set;
import java.util.concurrent.Semaphore;
import perftest.spi.MessageTransceiver;
import perftest.spi.MessageTransportProvider;
import perftest.spi.TransportContext;

/** A plug-in for tests to pack into a jar. It is reliable enough for a ping-pong on a local link. */
public class DatagramPlugin implements MessageTransportProvider {
    public static final class ThrowsInConstructor extends DatagramPlugin {
        public ThrowsInConstructor() {
            throw new NoClassDefFoundError("injected");
        }
    }

    public static final class ThrowsInName extends DatagramPlugin {
        @Override
        public String name() {
            throw new IllegalStateException("injected");
        }
    }

    public static final class HangsInConstructor extends DatagramPlugin {
        public HangsInConstructor() {
            new Semaphore(0).acquireUninterruptibly();
        }
    }

    public static final class NamedTcp extends DatagramPlugin {
        @Override
        public String name() {
            return "tcp";
        }
    }

    @Override
    public String name() {
        return "datagram";
    }

    @Override
    public Set<String> optionNames() {
        return Set.of("class");
    }

    @Override
    public MessageTransceiver open(TransportContext context) throws Exception {
        Class.forName(context.options().getOrDefault("class", "java.sql.Date"));
        DatagramChannel channel = DatagramChannel.open().bind(new InetSocketAddress(context.localAddress(), 0));
        int peerPort = Integer.parseInt(context.exchange("" + channel.socket().getLocalPort()));
        channel.connect(new InetSocketAddress(context.peerAddress(), peerPort)).configureBlocking(false);
        return new Transceiver(channel);
    }

    private record Transceiver(DatagramChannel channel) implements MessageTransceiver {
        @Override
        public boolean send(ByteBuffer message) throws IOException {
            return channel.write(message) > 0;
        }

        @Override
        public boolean receive(ByteBuffer target) throws IOException {
            return channel.read(target) > 0;
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
