package example;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.ByteToMessageCodec;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import perftest.spi.MessageTransceiver;
import perftest.spi.MessageTransportProvider;
import perftest.spi.TransportContext;

/** A Netty pipeline over TCP. Its event loop runs on the measuring thread. */
public final class NettyCodecTransport implements MessageTransportProvider {
    @Override
    public String name() {
        return "netty-codec";
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.NETWORK);
    }

    @Override
    public MessageTransceiver open(TransportContext context) throws IOException, InterruptedException {
        return new Transceiver(connect(context));
    }

    private static SocketChannel connect(TransportContext context) throws IOException, InterruptedException {
        if (!context.isServer()) {
            int port = Integer.parseInt(context.exchange(""));
            return SocketChannel.open(new InetSocketAddress(context.peerAddress(), port));
        }
        try (ServerSocketChannel listener = ServerSocketChannel.open()) {
            listener.bind(new InetSocketAddress(context.localAddress(), 0));
            context.exchange(Integer.toString(listener.socket().getLocalPort()));
            return listener.accept();
        }
    }

    /** The codec under test: a length, and then the message. */
    private static final class FrameCodec extends ByteToMessageCodec<ByteBuffer> {
        @Override
        protected void encode(ChannelHandlerContext context, ByteBuffer message, ByteBuf out) {
            out.writeInt(message.remaining()).writeBytes(message);
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
            if (in.readableBytes() >= Integer.BYTES
                    && in.readableBytes() - Integer.BYTES >= in.getInt(in.readerIndex())) {
                out.add(in.readRetainedSlice(in.readInt()));
            }
        }
    }

    private static final class Transceiver extends ChannelInboundHandlerAdapter implements MessageTransceiver {
        private final ManualIoEventLoop loop = new ManualIoEventLoop(Thread.currentThread(), NioIoHandler.newFactory());
        private final Queue<ByteBuf> received = new ArrayDeque<>();
        private final NioSocketChannel channel;
        private ChannelFuture lastWrite;
        private Throwable error;

        Transceiver(SocketChannel socket) {
            channel = new NioSocketChannel(socket);
            channel.pipeline().addLast(new FrameCodec());
            lastWrite = new Bootstrap()
                    .group(loop)
                    .channelFactory(() -> channel)
                    .handler(this)
                    .register();
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            received.add((ByteBuf) message);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            error = cause;
        }

        private void runLoop() throws IOException {
            if (error != null || !channel.isOpen()) {
                throw new IOException(error == null ? "the connection was closed" : error.toString(), error);
            }
            loop.runNow();
        }

        @Override
        public boolean send(ByteBuffer message) {
            boolean isWritable = channel.isWritable();
            if (isWritable) {
                lastWrite = channel.write(message);
            }
            return isWritable;
        }

        @Override
        public boolean flush() throws IOException {
            boolean isFlushed = channel.flush().isOpen() && lastWrite.isSuccess();
            if (!isFlushed) {
                runLoop();
            }
            return isFlushed;
        }

        @Override
        public boolean receive(ByteBuffer target) throws IOException {
            if (received.isEmpty()) {
                runLoop();
            }
            ByteBuf message = received.poll();
            if (message != null) {
                message.readBytes(target.limit(message.readableBytes())).release();
            }
            return message != null;
        }

        @Override
        public void close() {
            loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            while (!loop.isTerminated()) {
                loop.runNow();
            }
            received.forEach(ByteBuf::release);
        }
    }
}
