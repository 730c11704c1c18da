package perftest.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;

/**
 * A regular output file in which each write succeeds entirely or is undone. The previous contents remain until the
 * first write. A backup of them remains until {@link #close}, and is restored if a write fails.
 */
final class AtomicAppendFile extends OutputStream {
    private final Path path;
    private FileChannel file;
    private final boolean isNew;
    private @Nullable Path backup;
    private long length;

    /** Writes the new contents of a file. */
    interface ContentWriter {
        void write(Path oldFile, FileChannel newFile) throws IOException;
    }

    /** @param file open for appending */
    AtomicAppendFile(Path path, FileChannel file, boolean isNew) throws IOException {
        this.path = path.toRealPath();
        this.file = file;
        this.isNew = isNew;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
        if (length == 0) {
            file.truncate(0);
        }
        try {
            for (ByteBuffer remaining = ByteBuffer.wrap(bytes, offset, count); remaining.hasRemaining(); ) {
                file.write(remaining);
            }
            length += count;
        } catch (IOException e) {
            throw new IOException(Failure.describe(e) + undoWrite(), e);
        }
    }

    long getLength() {
        return length;
    }

    void replaceFrom(long position, InputStream text) throws IOException {
        length = position;
        file.truncate(position);
        text.transferTo(this);
    }

    /**
     * Replaces the file by renaming, so that a killed process leaves either the old or the new contents. Later writes
     * append to the new contents, and the backup is deleted.
     */
    void replaceContents(ContentWriter contents) throws IOException {
        // The name is fixed, so that the next run deletes the file of a killed one.
        Path temporary = path.resolveSibling(".perftest-"
                + Integer.toHexString(String.valueOf(path.getFileName()).hashCode()) + ".tmp");
        Files.deleteIfExists(temporary);
        try {
            try (FileChannel newFile =
                    FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(path);
                // Some file systems have fixed permissions, and reject any attempt to set them.
                if (!permissions.equals(Files.getPosixFilePermissions(temporary))) {
                    Files.setPosixFilePermissions(temporary, permissions);
                }
                contents.write(path, newFile);
                newFile.force(false);
            }
            Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
        file.close();
        file = FileChannel.open(path, StandardOpenOption.APPEND);
        length = file.size();
        if (backup != null) {
            Files.deleteIfExists(backup);
            backup = null;
        }
    }

    /** Must precede any write. Copies instead of renaming, so that the file keeps its owner, links and open readers. */
    void backUp() throws IOException {
        if (file.size() == 0) {
            return;
        }
        Path copy = Files.createTempFile(getTemporaryDirectory(), "perftest-", ".old");
        try {
            backup = Files.copy(path, copy, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
        } catch (IOException e) {
            Files.deleteIfExists(copy);
            throw e;
        }
    }

    /** Returns this file's directory if it is writable. */
    Path getTemporaryDirectory() {
        Path directory = requireNonNull(path.getParent());
        return Files.isWritable(directory) ? directory : Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** Restores the previous contents, unless the file is closed or unmodified. */
    void rollBack() throws IOException {
        if (file.isOpen() && (length > 0 || file.size() == 0)) {
            length = 0;
            String backupLocation = undoWrite();
            if (!backupLocation.isEmpty()) {
                throw new IOException("the file could not be restored" + backupLocation);
            }
        }
    }

    /** Undoes a failed write. Returns a message suffix with the paths of any relocated contents, or an empty string. */
    private String undoWrite() {
        Path backupPath = backup;
        backup = null;
        String locationSuffix = "";
        try {
            if (file.isOpen()) {
                file.truncate(length);
            }
            if (backupPath != null && length == 0 && file.isOpen()) {
                Files.copy(backupPath, Channels.newOutputStream(file));
                Files.delete(backupPath);
            } else if (backupPath != null) {
                Path partial = path.resolveSibling(
                        String.valueOf(backupPath.getFileName()).replace(".old", ".partial"));
                locationSuffix = "; the new rows are in " + Files.move(path, partial);
                Files.move(backupPath, path);
            }
            return locationSuffix;
        } catch (IOException e) {
            return locationSuffix + (backupPath == null ? "" : "; its previous contents are in " + backupPath);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            // NFS reports a full disk only here.
            file.close();
        } catch (IOException e) {
            throw new IOException(Failure.describe(e) + undoWrite(), e);
        }
        if (backup != null) {
            Files.deleteIfExists(backup);
        } else if (isNew && length == 0) {
            Files.deleteIfExists(path);
        }
    }
}
