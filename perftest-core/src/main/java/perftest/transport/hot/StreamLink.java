package perftest.transport.hot;

import java.io.IOException;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.hot.JitConstants;
import perftest.spec.Failure;
import perftest.transport.Medium;
import perftest.transport.MessageHeader;
import perftest.transport.WaitContext;
import perftest.transport.Wire;

/** A link over a byte stream. A flush sends all staged and zero-copy segments in one system call. */
public final class StreamLink extends WireLink {
    private static final int STAGING_BYTES = 256 << 10;
    /** Linux's IOV_MAX. */
    private static final int MAX_VECTORS = 1024;

    private static final int MAX_IO_BYTES = 1 << 30;

    private static final int HEADER_READ_AHEAD = 512;

    private final long vectors;
    private final int readAheadBytes;
    private int vectorCount;
    private long zeroCopyBytes;
    private long unqueuedAddress;
    private long bodyBytes;
    /** The value of {@code receivedCount} at the end of the current payload. */
    private long bodyEnd;

    static BufferedLink create(Medium.ByteStream stream, WaitContext waitContext) {
        return new StreamLink(stream.wire(), waitContext, stream.unstaged());
    }

    private StreamLink(Wire wire, WaitContext waitContext, boolean unstaged) {
        super(wire, waitContext, STAGING_BYTES, STAGING_BYTES + MAX_VECTORS * Wire.VECTOR_BYTES);
        vectors = receiveBuffer + STAGING_BYTES;
        readAheadBytes = unstaged || JitConstants.POSTS ? HEADER_READ_AHEAD : STAGING_BYTES;
        unqueuedAddress = sendBuffer;
    }

    @Override
    public void sendZeroCopy(long address, long length) {
        for (long offset = 0; offset < length; offset += MAX_IO_BYTES) {
            if (vectorCount + 3 > MAX_VECTORS) {
                flush();
            }
            addStagedVector();
            long chunkBytes = Math.min(MAX_IO_BYTES, length - offset);
            addVector(address + offset, chunkBytes);
            zeroCopyBytes += chunkBytes;
        }
    }

    @Override
    public void sendFramed(long address, long length) {
        if (vectorCount > 0 || sendPosition - sendBuffer != MessageHeader.BYTES || length > MAX_IO_BYTES) {
            super.sendFramed(address, length);
            return;
        }
        sentCount += MessageHeader.BYTES + length;
        try {
            transmit(stageBefore(address), MessageHeader.BYTES + (int) length);
        } catch (IOException e) {
            throw wrapIoException(e);
        }
    }

    private void addStagedVector() {
        if (sendPosition > unqueuedAddress) {
            addVector(unqueuedAddress, sendPosition - unqueuedAddress);
            unqueuedAddress = sendPosition;
        }
    }

    private void addVector(long address, long length) {
        long vector = vectors + (long) vectorCount++ * Wire.VECTOR_BYTES;
        UnsafeApi.putLong(vector, address);
        UnsafeApi.putLong(vector + Long.BYTES, length);
    }

    @Override
    public void flush() {
        sentCount += sendPosition - sendBuffer + zeroCopyBytes;
        zeroCopyBytes = 0;
        try {
            if (vectorCount == 0) {
                transmit(sendBuffer, (int) (sendPosition - sendBuffer));
            } else {
                addStagedVector();
                sendVectors();
            }
        } catch (IOException e) {
            throw wrapIoException(e);
        }
        sendPosition = sendBuffer;
        unqueuedAddress = sendBuffer;
    }

    private void sendVectors() throws IOException {
        long first = vectors;
        long spins = 0;
        while (vectorCount > 0) {
            long writtenBytes = wire.writeVectors(first, vectorCount);
            spins = afterWrite(writtenBytes, spins);
            while (writtenBytes > 0) {
                long length = UnsafeApi.getLong(first + Long.BYTES);
                if (writtenBytes < length) {
                    UnsafeApi.putLong(first, UnsafeApi.getLong(first) + writtenBytes);
                    UnsafeApi.putLong(first + Long.BYTES, length - writtenBytes);
                } else {
                    first += Wire.VECTOR_BYTES;
                    vectorCount--;
                }
                writtenBytes -= length;
            }
        }
    }

    @Override
    public void reclaimZeroCopyBuffers() {
        if (vectorCount > 0) {
            flush();
        }
    }

    @Override
    protected void makeRoom() {
        flush();
    }

    @Override
    public void beginBody(long length) {
        if (!JitConstants.SMALL) {
            bodyBytes = length;
            bodyEnd = receivedCount - (receiveEnd - receivePosition) + length;
        }
    }

    @Override
    public double getBodyFraction() {
        long missingBytes = bodyEnd - receivedCount;
        return missingBytes > 0 && missingBytes < bodyBytes ? 1 - (double) missingBytes / bodyBytes : 0;
    }

    @Override
    public boolean fetchHeader() {
        if (!JitConstants.POSTS || receivePosition != receiveEnd) {
            return refill(MessageHeader.BYTES);
        }
        receivePosition = postedAddress - MessageHeader.BYTES;
        receiveEnd = receivePosition + receive(receivePosition, MessageHeader.BYTES + postedBytes);
        return hasHeader();
    }

    @Override
    protected boolean refill(int minBytes) {
        long remaining = receiveEnd - receivePosition;
        if (remaining > 0) {
            UnsafeApi.copyMemory(receivePosition, receiveBuffer, remaining);
        }
        receivePosition = receiveBuffer;
        receiveEnd = receiveBuffer + remaining + receive(receiveBuffer + remaining, readAheadBytes - remaining);
        return receiveEnd - receivePosition >= minBytes;
    }

    @Override
    protected long readSome(@Nullable Object array, long address, long maxBytes) {
        if (receivePosition < receiveEnd || array != null || maxBytes < readAheadBytes) {
            return super.readSome(array, address, maxBytes);
        }
        for (long spins = 0; ; spins++) {
            int count = receive(address, maxBytes);
            if (count > 0) {
                return count;
            }
            idleInBody(spins);
        }
    }

    private int receive(long address, long capacity) {
        try {
            int count = wire.read(address, (int) Math.min(capacity, MAX_IO_BYTES));
            if (count < 0) {
                throw new Failure("the peer closed the data connection");
            }
            receivedCount += count;
            return count;
        } catch (IOException e) {
            throw wrapIoException(e);
        }
    }
}
