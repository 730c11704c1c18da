package perftest.control;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.jspecify.annotations.Nullable;
import perftest.measure.Deadline;
import perftest.text.Units;

/** A socket's input, whose reads throw {@link SocketTimeoutException} once {@code deadline} has expired. */
public final class TimeoutInputStream extends InputStream {
    private final Socket socket;
    private final Deadline deadline;

    public TimeoutInputStream(Socket socket, Deadline deadline) {
        this.socket = socket;
        this.deadline = deadline;
    }

    @Override
    public int read() throws IOException {
        byte[] bytes = readNBytes(1);
        return bytes.length == 0 ? -1 : Byte.toUnsignedInt(bytes[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {

        Integer count = deadline.await(blockingNs -> tryRead(bytes, offset, length, blockingNs));
        if (count == null) {
            throw new SocketTimeoutException("no data for " + Units.formatDuration(deadline.durationNs()));
        }
        return count;
    }

    private @Nullable Integer tryRead(byte[] bytes, int offset, int length, long blockingNs) throws IOException {
        try {
            socket.setSoTimeout(Units.toTimeoutMs(blockingNs));
            return socket.getInputStream().read(bytes, offset, length);
        } catch (SocketTimeoutException e) {
            return null;
        }
    }
}
