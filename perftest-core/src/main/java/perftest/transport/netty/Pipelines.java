package perftest.transport.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.uring.IoUringDatagramChannel;
import io.netty.channel.uring.IoUringDomainSocketChannel;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringSocketChannel;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.FileDescriptors;
import perftest.platform.linux.LibC;
import perftest.spec.Failure;
import perftest.spec.IoPath;
import perftest.text.Units;
import perftest.transport.Connections;
import perftest.transport.Medium;
import perftest.transport.SocketType;
import perftest.transport.Wire;
import perftest.transport.netty.hot.PipelineWire;

/** One thread's event loop, which wraps connected sockets as Netty channels. The direct path does not load this class. */
public final class Pipelines implements AutoCloseable {
    private static final int MAX_CLOSE_ITERATIONS = 1000;
    private static final int MAX_RECEIVE_BYTES = 64 << 10;

    private final IoPath path;
    private final SocketType socketType;
    private final @Nullable Tls tls;
    private final WireFactory factory;
    private final ManualIoEventLoop loop;

    /** Creates the last handler of a pipeline from one specialized copy of the code, before the channel is registered. */
    public interface WireFactory {
        /** @param close closes the channel and any other resource that the wire owns */
        Wire wire(ManualIoEventLoop loop, Channel channel, boolean encrypts, Runnable close);

        Connections connections(ManualIoEventLoop loop, Wire link, List<Channel> channels, Runnable close);
    }

    public Pipelines(IoPath path, SocketType socketType, @Nullable Tls tls, SpecializingLoader loader) {
        this.path = path;
        this.socketType = socketType;
        this.tls = tls;
        factory = loader.newFactory(WireFactory.class, PipelineWire.Factory.class);
        loop = new ManualIoEventLoop(
                Thread.currentThread(),
                path == IoPath.NIO
                        ? NioIoHandler.newFactory()
                        : path == IoPath.EPOLL ? EpollIoHandler.newFactory() : IoUringIoHandler.newFactory());
        // io_uring submits nothing before the first iteration, and many registrations would overflow its queue.
        loop.runNow();
    }

    public static Thread newThread(Runnable task, String name) {
        return new FastThreadLocalThread(task, name);
    }

    /** Returns a wire that owns this loop, or closes the loop on failure. The caller continues to own {@code socket}. */
    public Wire openLinkWire(SelectableChannel socket) throws IOException {
        return openLinkWire(socket, tls);
    }

    private Wire openLinkWire(SelectableChannel socket, @Nullable Tls channelTls) throws IOException {
        try {
            return registerWire(newChannel(socket), channelTls, this::close);
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Returns a wire that owns {@code socket}. */
    public Wire openPerRequestWire(SocketChannel socket) throws IOException {
        return registerWire(adoptSocket(socket), tls, () -> {});
    }

    /** Takes ownership of {@code sockets}. The returned link owns this loop, and does not use TLS. */
    public Medium.Multiplexed openMultiplexed(SelectableChannel linkSocket, List<SocketChannel> sockets)
            throws IOException {
        Wire link = openLinkWire(linkSocket, null);
        List<Channel> channels = new ArrayList<>();
        try {
            for (SocketChannel socket : sockets) {
                channels.add(adoptSocket(socket));
            }
            Connections connections = factory.connections(loop, link, channels, () -> closeAll(channels));
            for (Channel channel : channels) {
                register(channel, tls);
            }
            return new Medium.Multiplexed(new Medium.ByteStream(link, false), connections);
        } catch (IOException | RuntimeException | Error e) {
            closeAll(channels);
            link.close();
            throw e;
        }
    }

    private Wire registerWire(Channel channel, @Nullable Tls channelTls, Runnable afterClose) throws IOException {
        try {
            Wire wire = factory.wire(loop, channel, channelTls != null, () -> {
                closeAll(List.of(channel));
                afterClose.run();
            });
            register(channel, channelTls);
            return wire;
        } catch (IOException | RuntimeException | Error e) {
            closeAll(List.of(channel));
            throw e;
        }
    }

    private void register(Channel channel, @Nullable Tls channelTls) throws IOException {
        if (channelTls != null) {
            channelTls.addTo(channel);
        }
        EventLoopGroup group = loop;
        ChannelFuture registered = group.register(channel);
        while (!registered.isDone()) {
            loop.runNow();
        }
        if (!registered.isSuccess()) {
            throw new IOException(Failure.describe(registered.cause()), registered.cause());
        }
    }

    /** Runs the loop until the kernel has released the buffers, which the caller frees next. */
    private void closeAll(List<Channel> channels) {
        List<ChannelFuture> closing = new ArrayList<>();
        for (Channel channel : channels) {
            if (channel.isRegistered()) {
                closing.add(channel.close());
            } else {
                channel.unsafe().closeForcibly();
            }
        }
        int remainingIterations = MAX_CLOSE_ITERATIONS + closing.size();
        for (ChannelFuture closed : closing) {
            while (!closed.isDone() && remainingIterations-- > 0) {
                loop.run(Units.MILLISECOND_NS);
            }
        }
    }

    @Override
    public void close() {
        Future<?> stopped = loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
        for (int iteration = 0; iteration < MAX_CLOSE_ITERATIONS && !stopped.isDone(); iteration++) {
            loop.runNow();
        }
    }

    private Channel newChannel(SelectableChannel socket) {
        Channel channel = path == IoPath.NIO ? newNioChannel(socket) : newNativeChannel(socket);
        if (socketType == SocketType.UDP) {
            channel.config().setRecvByteBufAllocator(new FixedRecvByteBufAllocator(MAX_RECEIVE_BYTES));
        }
        return channel;
    }

    /** Transfers ownership to a Netty channel, so that a connection uses only one descriptor. */
    private Channel adoptSocket(SocketChannel socket) throws IOException {
        // The JDK would shut down a socket that is still registered with the acceptor's selector.
        while (socket.isRegistered() && socket.isOpen()) {
            Thread.yield();
        }
        boolean noDelay = socketType != SocketType.TCP || socket.getOption(StandardSocketOptions.TCP_NODELAY);
        Channel channel = newChannel(socket);
        if (!noDelay) {
            // A new Netty channel turns Nagle's algorithm off.
            channel.config().setOption(ChannelOption.TCP_NODELAY, false);
        }
        CloseHelper.quietClose(path == IoPath.NIO ? null : socket);
        return channel;
    }

    private Channel newNioChannel(SelectableChannel socket) {
        return switch (socketType) {
            case TCP -> new NioSocketChannel((SocketChannel) socket);
            case UDP -> new NioDatagramChannel((DatagramChannel) socket);
            case UDS -> new NioDomainSocketChannel((SocketChannel) socket);
        };
    }

    /** A native channel closes its descriptor, so it gets a duplicate. */
    private Channel newNativeChannel(SelectableChannel socket) {
        int descriptor = FileDescriptors.duplicate(socket);
        boolean isEpoll = path == IoPath.EPOLL;
        try {
            return switch (socketType) {
                case TCP ->
                    isEpoll
                            ? new EpollSocketChannel(descriptor)
                            : newIoUringStream(IoUringSocketChannel.class, descriptor);
                case UDP -> isEpoll ? new EpollDatagramChannel(descriptor) : new IoUringDatagramChannel(descriptor);
                case UDS ->
                    isEpoll
                            ? new EpollDomainSocketChannel(descriptor, true)
                            : newIoUringStream(IoUringDomainSocketChannel.class, descriptor);
            };
        } catch (RuntimeException | Error e) {
            LibC.close(descriptor);
            throw e;
        }
    }

    /**
     * Calls the package-private constructor that Netty's server channels use. A channel from the public constructor becomes
     * active only by its own connect, which fails with EISCONN on a connected descriptor that dup2 has put in its place.
     */
    private static Channel newIoUringStream(Class<? extends Channel> type, int descriptor) {
        try {
            Class<?> linuxSocket = Class.forName("io.netty.channel.uring.LinuxSocket");
            Constructor<?> newSocket = linuxSocket.getDeclaredConstructor(int.class);
            Constructor<? extends Channel> newChannel = type.getDeclaredConstructor(Channel.class, linuxSocket);
            newSocket.setAccessible(true);
            newChannel.setAccessible(true);
            return newChannel.newInstance(null, newSocket.newInstance(descriptor));
        } catch (ReflectiveOperationException e) {
            throw new Failure("cannot create an io_uring channel", e);
        }
    }
}
