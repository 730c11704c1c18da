package perftest.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;
import perftest.spec.InputException;

/** The destination of a report's text. After throwing {@link WriteException} once, it discards all further text. */
public final class TextOutput implements AutoCloseable {
    /** Progress rows are dropped while the backlog exceeds this size. */
    private static final int MAX_PROGRESS_BACKLOG_BYTES = 64 << 10;

    private final String name;
    private final AsyncOutputWriter writer;

    /** Null if the caller owns the writer and its stream. */
    private final @Nullable OutputStream ownedStream;

    /** Buffers the text that will replace the drafts; null if the file has no drafts. */
    private @Nullable ScratchFile replacement;

    private long draftOffset;

    private String header = "";
    private long droppedCount;
    private boolean failed;

    /** A write error. It ends the whole run, whereas a {@link Failure} ends only the test. */
    public static final class WriteException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        WriteException(String name, String cause) {
            super("cannot write " + name + ": " + cause);
        }
    }

    private interface Action {
        void run() throws IOException;
    }

    private TextOutput(String name, AsyncOutputWriter writer, @Nullable OutputStream ownedStream) {
        this.name = name;
        this.writer = writer;
        this.ownedStream = ownedStream;
    }

    public static TextOutput of(String name, AsyncOutputWriter writer) {
        return new TextOutput(name, writer, null);
    }

    /** Returns an output whose {@link #close} flushes {@code stream} and leaves it open. */
    public static TextOutput wrap(OutputStream stream, BooleanSupplier stopRequested) {
        OutputStream flushOnClose = new FilterOutputStream(stream) {
            @Override
            public void close() throws IOException {
                flush();
            }
        };
        return new TextOutput("the output stream", new AsyncOutputWriter(stream, stopRequested), flushOnClose);
    }

    /**
     * Opens the file immediately, so that an invalid path or a full disk fails early.
     *
     * @param stopRequested once true, a wait for a stalled pipe fails
     */
    public static TextOutput open(Path path, BooleanSupplier stopRequested) {
        return openWithoutBackup(path, stopRequested).backUpOrClose();
    }

    /** Like {@link #open}, but a failed write does not restore the previous contents. */
    public static TextOutput openWithoutBackup(Path path, BooleanSupplier stopRequested) {
        try {
            boolean isNew = !Files.exists(path, LinkOption.NOFOLLOW_LINKS);
            FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            // For an inherited descriptor, the shell's redirection decides whether the file is truncated.
            boolean isReplaceable =
                    Files.isRegularFile(path) && !path.toString().matches("/dev/stderr|/(dev|proc/self)/fd/\\d+");
            OutputStream stream =
                    isReplaceable ? new AtomicAppendFile(path, file, isNew) : Channels.newOutputStream(file);
            return new TextOutput(path.toString(), new AsyncOutputWriter(stream, stopRequested), stream);
        } catch (IOException e) {
            throw new InputException("cannot write " + path, e);
        }
    }

    private TextOutput backUpOrClose() {
        try {
            if (ownedStream instanceof AtomicAppendFile file) {
                runUnlessFailed(file::backUp);
            }
            return this;
        } catch (WriteException e) {
            close();
            throw e;
        }
    }

    /** Buffers {@code text} until the next write; without one it is never written. */
    public void prepend(String text) {
        header += text;
    }

    /**
     * Writes {@code text} without loss, and may block: call it between tests. A regular file is written synchronously,
     * so that a killed run keeps the text.
     */
    public synchronized void write(String text) {
        runUnlessFailed(() -> {
            byte[] bytes = (header + text).getBytes(UTF_8);
            header = "";
            if (replacement != null) {
                replacement.write(bytes);
            } else if (ownedStream instanceof AtomicAppendFile file) {
                writer.drain(true);
                file.write(bytes);
            } else {
                writer.put(bytes);
            }
        });
    }

    /**
     * Writes provisional text to a regular file, in case the run is killed before {@link #replaceDrafts}. Does nothing
     * for other outputs, which cannot be truncated.
     */
    public synchronized void writeDraft(Supplier<String> text) {
        if (ownedStream instanceof AtomicAppendFile file) {
            runUnlessFailed(() -> {
                if (replacement == null) {
                    write("");
                    draftOffset = file.getLength();
                    replacement = new ScratchFile();
                }
                file.write(text.get().getBytes(UTF_8));
            });
        }
    }

    /**
     * Replaces the drafts with the text written since the first one. After a stop request the drafts are kept, since
     * the process may exit during the replacement.
     */
    public synchronized void replaceDrafts() {
        try (ScratchFile text = replacement) {
            replacement = null;
            if (text != null && !writer.isStopRequested() && ownedStream instanceof AtomicAppendFile file) {
                runUnlessFailed(() -> file.replaceFrom(draftOffset, text.read()));
            }
        }
    }

    /** Returns a scratch file beside a regular file, since the system's temporary directory may be in memory. */
    public ScratchFile createScratchFile() throws IOException {
        return ownedStream instanceof AtomicAppendFile file
                ? new ScratchFile(file.getTemporaryDirectory())
                : new ScratchFile();
    }

    /** Returns whether {@link #replaceLines} and {@link #retainLines} have an effect. */
    public boolean isRegularFile() {
        return ownedStream instanceof AtomicAppendFile;
    }

    /** Atomically replaces a regular file with the text of {@link #prepend} and {@code lines}. Later writes append. */
    public void replaceLines(Iterable<String> lines) {
        replaceContents((_, newFile) -> {
            for (String line : lines) {
                Channels.newOutputStream(newFile).write((line + "\n").getBytes(UTF_8));
            }
        });
    }

    /**
     * Atomically replaces a regular file with the text of {@link #prepend} and the file's complete lines whose key is
     * not negative, in stable key order. Later writes append.
     */
    public void retainLines(ToLongFunction<String> keyFunction) {
        replaceContents((oldFile, newFile) -> LineSorter.copySorted(oldFile, keyFunction, newFile));
    }

    private synchronized void replaceContents(AtomicAppendFile.ContentWriter body) {
        if (ownedStream instanceof AtomicAppendFile file) {
            runUnlessFailed(() -> {
                writer.drain(true);
                file.replaceContents((oldFile, newFile) -> {
                    Channels.newOutputStream(newFile).write(header.getBytes(UTF_8));
                    body.write(oldFile, newFile);
                });
                header = "";
            });
        }
    }

    /** Queues a progress row without blocking. Returns false if it was dropped because the backlog is full. */
    public boolean offer(String text) {
        return offer(text, MAX_PROGRESS_BACKLOG_BYTES);
    }

    public synchronized boolean offer(String text, int maxBacklogBytes) {
        long previousDroppedCount = droppedCount;
        runUnlessFailed(() -> {
            if (writer.offer((header + text).getBytes(UTF_8), maxBacklogBytes)) {
                header = "";
            } else {
                droppedCount++;
            }
        });
        return droppedCount == previousDroppedCount;
    }

    /** Returns the number of offers that were dropped. */
    public synchronized long getDroppedCount() {
        return droppedCount;
    }

    /** Blocks until all queued text is written. */
    public synchronized void flush() {
        runUnlessFailed(() -> writer.drain(true));
    }

    /** Closes the output. A regular file that was still open is restored, or deleted if it is new. */
    public synchronized void discard() {
        if (ownedStream instanceof AtomicAppendFile file) {
            runUnlessFailed(file::rollBack);
        }
        close();
    }

    public String getName() {
        return name;
    }

    public WriteException newWriteException(String cause) {
        return new WriteException(name, cause);
    }

    private void runUnlessFailed(Action action) {
        try {
            if (!failed) {
                action.run();
            }
        } catch (IOException e) {
            failed = true;
            throw newWriteException(Failure.describe(e));
        }
    }

    @Override
    public void close() {
        CloseHelper.close(replacement);
        if (ownedStream != null) {
            try (ownedStream;
                    writer) {
                flush();
            } catch (IOException e) {
                throw newWriteException(Failure.describe(e));
            }
        }
    }
}
