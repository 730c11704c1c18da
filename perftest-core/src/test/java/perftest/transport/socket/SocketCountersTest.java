package perftest.transport.socket;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import org.junit.jupiter.api.Test;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.platform.linux.FileDescriptors;
import perftest.platform.linux.SocketDropProbe;

class SocketCountersTest {
    @Test
    void fieldsThatGvisorLeavesZeroAreAbsent() throws IOException {
        assertThat(SocketPaths.hasNativeLibrary()).isTrue();
        try (SocketChannel channel = SocketChannel.open()) {
            Socket gvisor = new Socket(FileDescriptors.of(channel)) {
                @Override
                public void getRawOpt(int level, int option, ByteBuffer value) {
                    // tcpi_rtt and tcpi_snd_cwnd.
                    value.put(0, new byte[192]).putInt(68, 250).putInt(80, 10);
                }
            };

            assertThat(Metrics.readFrom(new SocketCounters(gvisor, true, false)).values())
                    .isEqualTo(Map.of(Metric.RTT_US, 250L));
        }
    }

    @Test
    void dropsAreCountedWithoutTheNativeLibrary() throws IOException {
        try (DatagramChannel socket = DatagramChannel.open()) {
            socket.setOption(StandardSocketOptions.SO_RCVBUF, 4096)
                    .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .configureBlocking(false);
            for (int count = 0; count < 50; count++) {
                socket.send(ByteBuffer.allocate(1000), socket.getLocalAddress());
            }
            int receivedCount = 0;
            while (socket.receive(ByteBuffer.allocate(1000)) != null) {
                receivedCount++;
            }

            assertThat(Metrics.readFrom(SocketDropProbe.of(socket)).get(Metric.SOCKET_DROPS))
                    .isPositive()
                    .isEqualTo(50 - receivedCount);
        }
    }
}
