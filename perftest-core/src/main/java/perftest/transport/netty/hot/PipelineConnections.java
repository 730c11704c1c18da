package perftest.transport.netty.hot;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.unix.UnixChannel;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;
import perftest.text.Units;
import perftest.transport.Connections;
import perftest.transport.hot.MemoryCopy;

/** A Netty channel and pipeline per connection, all on an event loop that the measuring thread runs. */
final class PipelineConnections implements Connections {
    /** With the channel's high-water mark, this bounds the bytes queued for a slow connection. */
    private static final int MAX_WRITE_BYTES = 64 << 10;

    private final ManualIoEventLoop loop;
    private final BooleanSupplier linkInputCheck;
    private final Channel[] channels;
    private final boolean[] blocked;
    private final Runnable close;
    private @Nullable Handler handler;
    private @Nullable Failure failure;
    private boolean hasEvents;
    private int readyCount;

    private PipelineConnections(
            ManualIoEventLoop loop, BooleanSupplier linkInputCheck, List<Channel> channelList, Runnable close) {
        this.loop = loop;
        this.linkInputCheck = linkInputCheck;
        this.close = close;
        channels = channelList.toArray(new Channel[0]);
        blocked = new boolean[channels.length];
        for (int i = 0; i < channels.length; i++) {
            channels[i].pipeline().addLast(new InboundHandler(i));
        }
    }

    static Connections of(
            ManualIoEventLoop loop, BooleanSupplier linkInputCheck, List<Channel> channels, Runnable close) {
        return new PipelineConnections(loop, linkInputCheck, channels, close);
    }

    private final class InboundHandler extends ChannelInboundHandlerAdapter {
        private final int connection;

        InboundHandler(int connection) {
            this.connection = connection;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            hasEvents = true;
            try {
                requireNonNull(handler)
                        .onReceived(
                                connection,
                                PipelineWire.arrayOf(bytes),
                                PipelineWire.offsetOf(bytes),
                                bytes.readableBytes());
            } finally {
                bytes.release();
            }
        }

        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            if (blocked[connection] && context.channel().isWritable()) {
                blocked[connection] = false;
                hasEvents = true;
                requireNonNull(handler).onWritable(connection);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            failure = failure == null ? new Failure("the peer closed a data connection") : failure;
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            failure = failure == null ? Failure.of("a data connection failed", cause) : failure;
        }
    }

    @Override
    public int getCount() {
        return channels.length;
    }

    @Override
    public void start(Handler newHandler) {
        handler = newHandler;
    }

    @Override
    public boolean isReady() {
        for (; readyCount < channels.length; readyCount++) {
            // Only TLS adds an earlier handler. This test avoids loading SslHandler when TLS is off.
            ChannelHandler first = channels[readyCount].pipeline().first();
            if (first != null
                    && !(first instanceof InboundHandler)
                    && !((SslHandler) first).handshakeFuture().isSuccess()) {
                return false;
            }
        }
        return true;
    }

    // A void promise has no result: failures are reported through the pipeline.
    @SuppressWarnings("FutureReturnValueIgnored")
    @Override
    public int write(int connection, long address, int maxLength) {
        Channel channel = channels[connection];
        if (!channel.isWritable()) {
            blocked[connection] = true;
            return 0;
        }
        int length = Math.min(maxLength, MAX_WRITE_BYTES);
        ByteBuf bytes = channel.alloc().directBuffer(length);
        MemoryCopy.copy(null, address, null, bytes.memoryAddress(), length);
        channel.writeAndFlush(bytes.writerIndex(length), channel.voidPromise());
        return length;
    }

    @Override
    public boolean poll(int timeoutMs) {
        if (timeoutMs == 0 || hasEvents) {
            loop.runNow();
        } else {
            loop.run(timeoutMs * Units.MILLISECOND_NS);
        }
        if (failure != null) {
            throw failure;
        }
        boolean hadEvents = hasEvents;
        hasEvents = false;
        return hadEvents;
    }

    @Override
    public boolean pollLinkInput() {
        return linkInputCheck.getAsBoolean();
    }

    @Override
    public int getDescriptor(int connection) {
        return channels[connection] instanceof UnixChannel unix ? unix.fd().intValue() : -1;
    }

    @Override
    public void close() {
        close.run();
    }
}
