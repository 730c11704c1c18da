package perftest.platform.linux;

import static java.lang.foreign.ValueLayout.JAVA_CHAR;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;

/** Queries a terminal's window size. */
public final class TerminalSize {
    private static final long TIOCGWINSZ = 0x5413;
    private static final int WS_COL_OFFSET = 2;

    private TerminalSize() {}

    /** Returns the width, or empty if {@code descriptor} reports none. */
    public static OptionalInt getColumnCount(int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment winsize = arena.allocate(JAVA_CHAR, 4);
            LibC.syscall(LibC.IOCTL, descriptor, TIOCGWINSZ, winsize.address(), 0, 0);
            int columns = winsize.get(JAVA_CHAR, WS_COL_OFFSET);
            return columns > 0 ? OptionalInt.of(columns) : OptionalInt.empty();
        }
    }
}
