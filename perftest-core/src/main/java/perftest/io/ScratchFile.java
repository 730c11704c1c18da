package perftest.io;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.agrona.CloseHelper;

/** Buffers large text in an unlinked file, which the kernel deletes when the process exits. */
public final class ScratchFile implements AutoCloseable {
    private final FileChannel file;
    private final OutputStream out;
    private long size;

    public ScratchFile() throws IOException {
        this(Path.of(System.getProperty("java.io.tmpdir")));
    }

    ScratchFile(Path directory) throws IOException {
        file = FileChannel.open(
                Files.createTempFile(directory, "perftest-", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        out = new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16);
    }

    public void write(byte[] bytes) throws IOException {
        out.write(bytes);
        size += bytes.length;
    }

    public long getSize() {
        return size;
    }

    /** Returns {@code length} bytes from {@code position}. Later writes still append. */
    public byte[] read(long position, int length) throws IOException {
        out.flush();
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (file.read(bytes, position + bytes.position()) < 0) {
                throw new EOFException("expected " + length + " bytes, got " + bytes.position());
            }
        }
        return bytes.array();
    }

    /** Returns a stream of everything written. Call it only once. */
    public InputStream read() throws IOException {
        out.flush();
        return Channels.newInputStream(file.position(0));
    }

    @Override
    public void close() {
        CloseHelper.quietClose(file);
    }
}
