package perftest.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import perftest.io.AsyncOutputWriter;
import perftest.io.TextOutput;
import perftest.platform.linux.TerminalSize;
import perftest.run.OutputFiles;
import perftest.text.Text;

/** Standard output for results, and standard error for everything else. Logging a message never blocks. */
public final class Terminal {
    private static final int MAX_MESSAGE_BACKLOG_BYTES = 1 << 20;
    private static final Path OUT = Path.of("/proc/self/fd/1");
    private static final Path ERR = Path.of("/proc/self/fd/2");

    private final @Nullable StatusLine statusLine;
    private final AsyncOutputWriter messages;
    private final AsyncOutputWriter resultWriter;
    private final TextOutput results;
    private final BooleanSupplier stopRequest;
    private volatile boolean hasResults;
    private boolean outputIsTerminal;
    private long droppedMessageCount;

    /**
     * @param out null if it is the same file as {@code err}, so that results and messages stay in order
     * @param stopRequest once it returns true, no write blocks on a stalled reader
     */
    public Terminal(@Nullable OutputStream out, OutputStream err, boolean interactive, BooleanSupplier stopRequest) {
        this.stopRequest = stopRequest;
        statusLine = interactive ? new StatusLine(err) : null;
        messages = new AsyncOutputWriter(statusLine == null ? err : statusLine, stopRequest);
        resultWriter = out == null ? messages : new AsyncOutputWriter(out, stopRequest);
        results = TextOutput.of("standard output", resultWriter);
    }

    public static Terminal ofProcess(BooleanSupplier stopRequest) {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        OutputStream err = new FileOutputStream(FileDescriptor.err);
        try {
            // Java can tell only whether input and output both are a terminal.
            boolean interactive = isTerminal(ERR) && !"dumb".equals(System.getenv("TERM"));
            Terminal terminal = new Terminal(Files.isSameFile(OUT, ERR) ? null : out, err, interactive, stopRequest);
            terminal.outputIsTerminal = isTerminal(OUT);
            return terminal;
        } catch (IOException e) {
            return new Terminal(out, err, false, stopRequest);
        }
    }

    private static boolean isTerminal(Path descriptor) throws IOException {
        String device = Files.readSymbolicLink(descriptor).toString();
        return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    }

    /** Returns the width of standard output, or empty if it is not a terminal or its width is unknown. */
    public OptionalInt getWidth() {
        return outputIsTerminal ? TerminalSize.getColumnCount(1) : OptionalInt.empty();
    }

    public TextOutput getStandardOutput() {
        hasResults = true;
        return results;
    }

    /** A write to one of these files stops blocking when a write to standard output does. */
    public OutputFiles createOutputFiles(List<Path> inputFiles) {
        return new OutputFiles(inputFiles, stopRequest);
    }

    /** Logs one line, prefixed with the program's name. */
    public void logMessage(String line) {
        logRaw("perftest: " + Text.toPrintable(line));
    }

    public synchronized void logRaw(String text) {
        droppedMessageCount =
                offer(formatDropNotice() + text + "\n", MAX_MESSAGE_BACKLOG_BYTES) ? 0 : droppedMessageCount + 1;
    }

    private synchronized String formatDropNotice() {
        return droppedMessageCount == 0
                ? ""
                : "perftest: " + droppedMessageCount
                        + " messages were dropped, because standard error was not read in time\n";
    }

    boolean hasStatusLine() {
        return statusLine != null;
    }

    /** Keeps a line at the bottom of the terminal; an empty one removes it. */
    public void setStatusLine(String line) {
        if (statusLine != null && statusLine.set(line)) {
            offer("", MAX_MESSAGE_BACKLOG_BYTES);
        }
    }

    private boolean offer(String text, int maxBacklogBytes) {
        try {
            return messages.offer(text.getBytes(UTF_8), maxBacklogBytes);
        } catch (IOException unreportable) {
            return false;
        }
    }

    /** Blocks until every result is written. */
    public void flushResults() {
        if (hasResults) {
            results.flush();
        }
        if (results.getDroppedCount() > 0) {
            logMessage(results.getDroppedCount()
                    + " progress rows were dropped, because standard output was not read in time");
        }
    }

    /** Flushes the remaining messages, unless the reader has stalled. */
    public void close() {
        offer(formatDropNotice(), AsyncOutputWriter.MAX_BACKLOG_BYTES);
        try (messages;
                resultWriter) {
            messages.drain(false);
        } catch (IOException unreportable) {
            return;
        }
    }
}
