package perftest.transport.socket;

import io.netty.channel.ChannelException;
import io.netty.channel.unix.Socket;
import java.io.IOException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SelectableChannel;
import java.util.OptionalInt;
import perftest.platform.linux.FileDescriptors;

/** A socket's two buffers. Sizes are as the JDK reports them, which is half of what the kernel accounts. */
enum SocketBuffer {
    SEND(32),
    RECEIVE(33);

    private static final int SOL_SOCKET = 1;

    /** SO_SNDBUFFORCE or SO_RCVBUFFORCE. */
    private final int forceOption;

    SocketBuffer(int forceOption) {
        this.forceOption = forceOption;
    }

    /** Returns the resulting size. Exceeding net.core.wmem_max or rmem_max needs CAP_NET_ADMIN. */
    int setSize(SelectableChannel socket, int bytes) throws IOException {
        SocketOption<Integer> option = this == SEND ? StandardSocketOptions.SO_SNDBUF : StandardSocketOptions.SO_RCVBUF;
        NetworkChannel channel = ((NetworkChannel) socket).setOption(option, bytes);
        int size = channel.getOption(option);
        if (size >= bytes || !SocketPaths.hasNativeLibrary()) {
            return size;
        }
        try {
            new Socket(FileDescriptors.of(socket)).setIntOpt(SOL_SOCKET, forceOption, bytes);
        } catch (IOException | ChannelException notPermitted) {
            return size;
        }
        return channel.getOption(option);
    }

    /** Returns the largest size that this process can set, or empty if it cannot open a socket. */
    OptionalInt probeMaxSize() {
        try (DatagramChannel probe = DatagramChannel.open()) {
            return OptionalInt.of(setSize(probe, Integer.MAX_VALUE / 2));
        } catch (IOException e) {
            return OptionalInt.empty();
        }
    }
}
