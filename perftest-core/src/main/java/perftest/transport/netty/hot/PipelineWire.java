package perftest.transport.netty.hot;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ManualIoEventLoop;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Failure;
import perftest.text.Units;
import perftest.transport.Connections;
import perftest.transport.Wire;
import perftest.transport.hot.MemoryCopy;
import perftest.transport.netty.Pipelines;

/** A wire over a Netty channel and pipeline, whose event loop the measuring thread runs. */
public final class PipelineWire extends ChannelInboundHandlerAdapter implements Wire {
    /** With a larger queue, Netty's allocator repeatedly allocates and frees native memory. */
    private static final int MAX_QUEUED_BYTES = 512 << 10;

    /** SslHandler encrypts each write completely, into buffers that it allocates. */
    private static final int MAX_ENCRYPTED_BYTES = 128 << 10;

    private static final int MAX_WRAPPERS = 1 << 14;
    private static final int VECTOR_INDEX_BITS = 10;

    private final ManualIoEventLoop loop;
    private final Channel channel;
    private final boolean encrypts;
    private final Runnable close;
    private final ArrayDeque<ByteBuf> inbound = new ArrayDeque<>();
    private long queuedBytes;
    private boolean inputClosed;
    private @Nullable Throwable error;
    /** Cached buffer views, keyed by address and vector index, so that a write allocates nothing. */
    private final Long2ObjectHashMap<ByteBuf> wrappers = new Long2ObjectHashMap<>();

    /** The value of {@code bytesBeforeUnwritable} when no write is pending. */
    private final long idleWritableBytes;

    private long pendingBytes;

    /** The result of the last datagram write. Errors from the pipeline then belong to reads. */
    private @Nullable ChannelFuture datagramWrite;

    public static final class Factory implements Pipelines.WireFactory {
        @Override
        public Wire wire(ManualIoEventLoop loop, Channel channel, boolean encrypts, Runnable close) {
            return new PipelineWire(loop, channel, encrypts, close);
        }

        @Override
        public Connections connections(ManualIoEventLoop loop, Wire link, List<Channel> channels, Runnable close) {
            return PipelineConnections.of(loop, ((PipelineWire) link)::hasNews, channels, close);
        }
    }

    /** Adds this as the last handler of the pipeline. */
    private PipelineWire(ManualIoEventLoop loop, Channel channel, boolean encrypts, Runnable close) {
        this.loop = loop;
        this.channel = channel;
        this.encrypts = encrypts;
        this.close = close;
        // Only one write is pending at a time, so watermarks would only add events.
        channel.config().setWriteBufferWaterMark(new WriteBufferWaterMark(Integer.MAX_VALUE, Integer.MAX_VALUE));
        channel.pipeline().addLast(this);
        idleWritableBytes = channel.bytesBeforeUnwritable();
    }

    private boolean hasNews() {
        return !inbound.isEmpty() || inputClosed || error != null;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = message instanceof DatagramPacket packet ? packet.content() : (ByteBuf) message;
        inbound.add(bytes);
        queuedBytes += bytes.readableBytes();
        if (queuedBytes > MAX_QUEUED_BYTES) {
            channel.config().setAutoRead(false);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        inputClosed = true;
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        error = cause;
    }

    @Override
    public int write(long address, int length) throws IOException {
        if (pendingBytes == 0) {
            submit(0, address, length);
            channel.flush();
        }
        return (int) pollWrite();
    }

    @Override
    public long writeVectors(long vectors, int count) throws IOException {
        if (pendingBytes == 0) {
            for (int vectorIndex = 0;
                    vectorIndex < count && !(encrypts && pendingBytes >= MAX_ENCRYPTED_BYTES);
                    vectorIndex++) {
                long vector = vectors + (long) vectorIndex * VECTOR_BYTES;
                submit(vectorIndex, UnsafeApi.getLong(vector), (int) UnsafeApi.getLong(vector + Long.BYTES));
            }
            channel.flush();
        }
        return pollWrite();
    }

    // A void promise has no result; a stream's failure is reported through the pipeline.
    @SuppressWarnings("FutureReturnValueIgnored")
    private void submit(int vectorIndex, long address, int requestedBytes) {
        int length = encrypts ? Math.min(requestedBytes, MAX_ENCRYPTED_BYTES) : requestedBytes;
        long key = address << VECTOR_INDEX_BITS | vectorIndex;
        ByteBuf wrapper = wrappers.get(key);
        // SslHandler would coalesce later writes into a buffer's spare capacity.
        if (wrapper == null || wrapper.capacity() < length || (encrypts && wrapper.capacity() != length)) {
            if (wrappers.size() == MAX_WRAPPERS) {
                wrappers.clear();
            }
            wrapper = Unpooled.wrappedBuffer(NativeMemory.asByteBuffer(address, length));
            wrappers.put(key, wrapper);
        }
        wrapper.setIndex(0, length).retain();
        pendingBytes += length;
        if (channel instanceof DatagramChannel) {
            datagramWrite = channel.write(wrapper);
        } else {
            channel.write(wrapper, channel.voidPromise());
        }
    }

    /** Uses the channel's count of pending bytes, which, unlike a promise, needs no allocation. */
    private boolean isPending() {
        return datagramWrite == null
                ? channel.isOpen() && channel.bytesBeforeUnwritable() != idleWritableBytes
                : !datagramWrite.isDone();
    }

    private long pollWrite() throws IOException {
        if (isPending()) {
            loop.runNow();
            if (isPending()) {
                return 0;
            }
        }
        long bytes = pendingBytes;
        pendingBytes = 0;
        if (datagramWrite == null) {
            throwPendingError();
        } else if (datagramWrite.cause() != null) {
            throw asIoException(datagramWrite.cause());
        }
        if (!channel.isOpen() && inbound.isEmpty()) {
            throw new IOException("closed by the peer");
        }
        return bytes;
    }

    @Override
    public int read(long address, int capacity) throws IOException {
        if (inbound.isEmpty()) {
            channel.config().setAutoRead(true);
            loop.runNow();
        }
        ByteBuf bytes = inbound.peek();
        if (bytes == null) {
            throwPendingError();
            return inputClosed ? -1 : 0;
        }
        int length = Math.min(capacity, bytes.readableBytes());
        MemoryCopy.copy(arrayOf(bytes), offsetOf(bytes), null, address, length);
        queuedBytes -= length;
        if (!bytes.skipBytes(length).isReadable()) {
            inbound.remove().release();
        }
        return length;
    }

    /** The JDK's TLS engine decrypts into the heap. */
    static @Nullable Object arrayOf(ByteBuf bytes) {
        return bytes.hasMemoryAddress() ? null : bytes.array();
    }

    static long offsetOf(ByteBuf bytes) {
        return bytes.readerIndex()
                + (bytes.hasMemoryAddress()
                        ? bytes.memoryAddress()
                        : BufferUtil.ARRAY_BASE_OFFSET + bytes.arrayOffset());
    }

    @Override
    public void sleep(boolean forInput, boolean forOutput, int timeoutMs) throws IOException {
        if (!forInput || inbound.isEmpty()) {
            loop.run(timeoutMs * Units.MILLISECOND_NS);
        }
        // Netty closed the stream because of this error, so report it before the peer reports the close.
        if (inbound.isEmpty() && !(channel instanceof DatagramChannel)) {
            throwPendingError();
        }
    }

    private void throwPendingError() throws IOException {
        Throwable cause = error;
        if (cause != null) {
            error = null;
            throw asIoException(cause);
        }
    }

    private static IOException asIoException(Throwable cause) {
        return cause instanceof IOException io ? io : new IOException(Failure.describe(cause), cause);
    }

    @Override
    public void close() {
        close.run();
        inbound.forEach(ByteBuf::release);
        inbound.clear();
    }
}
