package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import perftest.control.Preamble;
import perftest.platform.jvm.DaemonThreads;
import perftest.session.listen.Listener;

/** Replacing the listening socket for one client's options fails no other client. */
@Timeout(60)
class ListenerTest {
    @Test
    void pinnedSocketIsNotReplaced() throws IOException {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (Listener listener = new ServerOptions().listen(address, _ -> {})) {
            DaemonThreads.start("acceptor", listener.getAcceptor()::run);
            ServerSocketChannel original = listener.getSocket();
            Runnable unpin = listener.pin();

            assertThat(listener.tune(_ -> {})).isFalse();
            assertThat(original.isOpen()).isTrue();

            unpin.run();
            assertThat(listener.tune(_ -> {})).isTrue();
            assertThat(original.isOpen()).isFalse();
        }
    }

    @Test
    void controlConnectionIsRetriedAfterAReset() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            ClientOptions options = new ClientOptions();
            options.port = server.getLocalPort();
            CompletableFuture<SocketChannel> connected =
                    CompletableFuture.supplyAsync(() -> ControlPort.connect(options, () -> false));
            try (Socket first = server.accept()) {
                first.getInputStream().readNBytes(Preamble.BYTES);
                first.setSoLinger(true, 0);
            }

            try (Socket second = server.accept()) {
                second.getOutputStream().write(Preamble.encodeControl().array(), 0, Preamble.GREETING_BYTES);
                try (SocketChannel client = connected.join()) {
                    assertThat(client.getLocalAddress()).isEqualTo(second.getRemoteSocketAddress());
                }
            }
        }
    }
}
