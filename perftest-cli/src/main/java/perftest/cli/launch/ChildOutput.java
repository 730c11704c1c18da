package perftest.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.text.Units;

/**
 * Demultiplexes a child's standard output, to which a login shell, ssh and the JVM may write at any time. A line with
 * {@link #MARKER} holds either a status word of the ssh script, or the length of a chunk of this stream, which follows.
 */
final class ChildOutput extends InputStream {
    static final String MARKER = "perftest-child ";

    /** With its header, a chunk is below PIPE_BUF, so no other write to the pipe can split it. */
    private static final int MAX_CHUNK_BYTES = 4000;

    private final InputStream in;
    private final Consumer<String> onOtherLine;
    private int remainingChunkBytes;

    ChildOutput(InputStream in, Consumer<String> onOtherLine) {
        this.in = in;
        this.onOtherLine = onOtherLine;
    }

    /** Returns the child's end of the stream. {@code out} must be unbuffered. */
    static OutputStream createChunkWriter(OutputStream out) {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int written = 0; written < length; written += MAX_CHUNK_BYTES) {
                    int chunkBytes = Math.min(MAX_CHUNK_BYTES, length - written);
                    ByteArrayOutputStream chunk = new ByteArrayOutputStream();
                    chunk.write((MARKER + chunkBytes + "\n").getBytes(UTF_8));
                    chunk.write(bytes, offset + written, chunkBytes);
                    chunk.writeTo(out);
                }
            }
        };
    }

    /** Returns the text after the next marker, or null at the end of the output. */
    @Nullable
    String readMarkedLine() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0 || bytes.size() > 0; next = in.read()) {
            if (next >= 0 && next != '\n') {
                bytes.write(next);
                continue;
            }
            String line = bytes.toString(UTF_8).stripTrailing();
            bytes.reset();
            int index = line.indexOf(MARKER);
            if (index != 0) {
                onOtherLine.accept(index < 0 ? line : line.substring(0, index));
            }
            if (index >= 0) {
                return line.substring(index + MARKER.length());
            }
        }
        return null;
    }

    @Override
    public int read() throws IOException {
        byte[] bytes = readNBytes(1);
        return bytes.length == 0 ? -1 : Byte.toUnsignedInt(bytes[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        while (remainingChunkBytes == 0) {
            String header = readMarkedLine();
            if (header == null) {
                return -1;
            }
            try {
                remainingChunkBytes = Units.parseCount(header, 0, MAX_CHUNK_BYTES);
            } catch (InputException e) {
                throw new ProtocolException("invalid chunk length: " + Failure.describe(e));
            }
        }
        int count = in.read(bytes, offset, Math.min(length, remainingChunkBytes));
        remainingChunkBytes -= Math.max(0, count);
        return count;
    }
}
