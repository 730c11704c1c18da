package perftest.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.ManualClock;

class HandshakeTest {
    private final ManualClock clock = new ManualClock();
    private SocketChannel connector;
    private SocketChannel acceptor;

    @BeforeEach
    void openSockets() throws IOException {
        try (ServerSocketChannel listener = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0))) {
            connector = SocketChannel.open(listener.getLocalAddress());
            acceptor = listener.accept();
        }
    }

    @AfterEach
    void closeSockets() {
        CloseHelper.closeAll(connector, acceptor);
    }

    private CompletableFuture<Optional<Timeouts>> startAccept(String token) {
        return CompletableFuture.supplyAsync(
                () -> {
                    Optional<Timeouts> timeouts =
                            new Handshake("a server", token, "the client", clock, 10).accept(acceptor);
                    if (timeouts.isEmpty()) {
                        Handshake.refuse(acceptor, "wrong\ntoken");
                    }
                    return timeouts;
                },
                Thread.ofPlatform().daemon()::start);
    }

    @ParameterizedTest
    @CsvSource({"secret,secret,true", "secret,secret,false", "'','',true", "'',secret,false"})
    void acceptedEndsExchangeTheirTimeouts(String acceptorToken, String connectorToken, boolean mutual) {
        CompletableFuture<Optional<Timeouts>> accepted = startAccept(acceptorToken);

        assertThat(new Handshake("a server", connectorToken, "the server", clock, 20).connect(connector, mutual))
                .isEqualTo(new Timeouts(clock, 20, 10, 0));
        assertThat(accepted.join()).contains(new Timeouts(clock, 10, 20, 0));
    }

    @ParameterizedTest
    @CsvSource({
        "secret,Secret,a server,wrong token",
        "secret,'',a server,wrong token",
        "'',secret,a server,it has a different token",
        "secret,secret,a job,this port belongs to a server"
    })
    void mismatchIsRefused(String acceptorToken, String connectorToken, String realm, String expectedReason) {
        var _ = startAccept(acceptorToken);

        assertThatThrownBy(() -> new Handshake(realm, connectorToken, "it", clock, 20).connect(connector, true))
                .isInstanceOf(Handshake.RefusedException.class)
                .hasMessageStartingWith("it refused the connection: " + expectedReason);
    }

    @Test
    void partialResponseDoesNotRestartTheTimeout() throws IOException {
        CompletableFuture<Optional<Timeouts>> accepted = startAccept("secret");
        ChannelTest.PROTOCOL.read(connector.socket().getInputStream());

        clock.advance(9);
        connector.write(ByteBuffer.allocate(1));
        clock.advance(1);

        assertThatThrownBy(accepted::join).hasMessageContaining("the client was silent");
    }
}
