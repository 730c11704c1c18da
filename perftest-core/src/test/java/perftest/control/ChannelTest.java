package perftest.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import perftest.measure.ManualClock;
import perftest.text.Text;
import perftest.text.Units;

class ChannelTest {
    private static final long TIMEOUT_NS = 3600 * Units.SECOND_NS;
    static final Protocol<Message> PROTOCOL = new Protocol<>(Message.class, 128 << 10, Text::toPrintable);

    sealed interface Message {}

    record Request(String text) implements Message {}

    record Progress(int percent) implements Message, Channel.Notification {
        Progress {
            Protocol.requireRange("percent", percent, 0, 100);
        }
    }

    private final ManualClock clock = new ManualClock();
    private SocketChannel peer;
    private Channel<Message> channel;

    @BeforeEach
    void connect() throws IOException {
        try (ServerSocketChannel listener = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0))) {
            peer = SocketChannel.open(listener.getLocalAddress());
            channel = new Channel<>(
                            PROTOCOL,
                            Channel.Streams.of(listener.accept()),
                            "the client",
                            Timeouts.of(clock, TIMEOUT_NS))
                    .start();
        }
    }

    @AfterEach
    void close() {
        CloseHelper.closeAll(peer, channel);
    }

    private void sendFromPeer(Object message) throws IOException {
        peer.write(ByteBuffer.wrap(PROTOCOL.encode(message)));
    }

    private Object readAtPeer() throws IOException {
        return PROTOCOL.read(peer.socket().getInputStream());
    }

    /** Waits until the timer polls with {@code expectedNs} left to its next deadline. */
    private void awaitRemainingTime(long expectedNs) {
        while (clock.getLastRemainingNs() != expectedNs) {
            assertThat(channel.isLost() || Thread.interrupted())
                    .as("lost or timed out")
                    .isFalse();
            LockSupport.parkNanos(Units.MILLISECOND_NS);
        }
    }

    @Test
    void silenceTimeoutRestartsWithEachMessageAndExpiresExactly() throws IOException {
        channel.enterPhase("hello");
        for (int i = 0; i < 3; i++) {
            clock.advance(TIMEOUT_NS - 1);
            awaitRemainingTime(1);
            sendFromPeer(new Request("a"));
            assertThat(channel.receive()).isEqualTo(new Request("a"));
            awaitRemainingTime(Units.SECOND_NS);
        }

        clock.advance(TIMEOUT_NS);

        assertThatThrownBy(channel::receive).hasMessageStartingWith("the client was silent for 3600s during hello");
    }

    @Test
    void clearMonitorsWaitsForARunningCallback() throws IOException {
        CompletableFuture<Boolean> inCallback = new CompletableFuture<>();
        Thread caller = Thread.currentThread();
        channel.setMonitors(List.of(new Channel.Monitor<Message>() {
            @Override
            public void onHeartbeat() {
                inCallback.complete(true);
                while (caller.getState() != Thread.State.BLOCKED && !channel.isLost()) {
                    Thread.onSpinWait();
                }
                channel.send(new Progress(1));
            }
        }));
        clock.advance(Units.SECOND_NS);

        inCallback.join();
        channel.clearMonitors();
        channel.send(new Request("last"));

        assertThat(readAtPeer()).isEqualTo(new Progress(1));
        assertThat(readAtPeer()).isEqualTo(new ControlMessage.Heartbeat());
    }

    @Test
    void phaseDeadlineExpiresDespiteHeartbeatsAndABlockedWriter() throws IOException {
        channel.enterPhase("set-up", Units.SECOND_NS);
        for (int i = 0; i < 150; i++) {
            channel.send(new Request("x".repeat(100_000)));
        }

        sendFromPeer(new ControlMessage.Heartbeat());
        clock.advance(Units.SECOND_NS);

        assertThatThrownBy(channel::receive).hasMessage("set-up with the client did not end within 1s");
    }

    @Test
    void sendBacklogIsBounded() {
        while (!channel.isLost()) {
            channel.send(new Request("x".repeat(100_000)));
        }

        assertThatThrownBy(channel::receive).hasMessage("the client stopped reading");
    }

    @Test
    void inboxIsBounded() throws IOException {
        CompletableFuture<PeerLostException> loss = new CompletableFuture<>();
        channel.setMonitors(List.of(new Channel.Monitor<Message>() {
            @Override
            public void onLoss(PeerLostException cause) {
                loss.complete(cause);
            }
        }));
        for (int i = 0; i < 16; i++) {
            sendFromPeer(new Request(""));
        }

        assertThat(loss.join()).hasMessage("the client exceeded the limit of 16 queued messages");
    }

    @Test
    void notificationsAreNotQueuedAndTheLastMessagePrecedesTheLoss() throws IOException {
        sendFromPeer(new Progress(5));
        sendFromPeer(new ControlMessage.Stopping());
        sendFromPeer(new Request("a\033b"));
        peer.close();

        assertThat(channel.receive(Request.class).text()).isEqualTo("a b");
        assertThat(channel.isPeerStopping()).isTrue();
        assertThatThrownBy(channel::receive).hasMessageStartingWith("the client closed the connection");
    }

    @Test
    void messageThatItsConstructorRejectsEndsTheChannel() throws IOException {
        byte[] bytes = PROTOCOL.encode(new Progress(5));
        bytes[bytes.length - 1] = 101;
        peer.write(ByteBuffer.wrap(bytes));

        assertThatThrownBy(channel::receive).hasMessageContainingAll("violated the protocol", "percent=101");
    }

    @Test
    void closeWritesTheSentMessages() throws IOException {
        channel.send(new Request("last"));
        channel.close();

        assertThat(readAtPeer()).isEqualTo(new Request("last"));
    }
}
