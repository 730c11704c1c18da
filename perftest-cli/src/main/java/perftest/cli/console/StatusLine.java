package perftest.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import perftest.text.Text;

/** Keeps one line at the bottom of a terminal, below the text that is written to this stream. */
final class StatusLine extends OutputStream {
    private static final String ERASE_LINE = "\r\033[K";
    private static final int MAX_COLUMNS = 78;

    private final OutputStream terminal;
    private volatile String requestedLine = "";
    private String displayedLine = "";

    StatusLine(OutputStream terminal) {
        this.terminal = terminal;
    }

    /** Sets the line that the next write displays, and returns whether it changed. Thread-safe. */
    boolean set(String line) {
        String previous = requestedLine;
        String truncated = Text.toPrintable(line.substring(0, Math.min(line.length(), MAX_COLUMNS)));
        requestedLine = truncated;
        return !truncated.equals(previous);
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        terminal.write((displayedLine.isEmpty() ? "" : ERASE_LINE).getBytes(UTF_8));
        terminal.write(bytes, offset, length);
        displayedLine = requestedLine;
        terminal.write(displayedLine.getBytes(UTF_8));
    }
}
