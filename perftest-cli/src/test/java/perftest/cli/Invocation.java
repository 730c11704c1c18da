package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of a command, with its output so far. */
abstract class Invocation implements AutoCloseable {
    abstract String getStdout();

    abstract String getStderr();

    abstract boolean isAlive();

    /** Returns the exit code. */
    abstract int awaitExit();

    @Override
    public abstract void close();

    String getOutput() {
        return getStdout() + getStderr();
    }

    boolean hasExited() {
        return !isAlive();
    }

    /** Waits for the exit. Also checks that the output has no stack trace. */
    Invocation assertExitCode(int expected) {
        assertThat(awaitExit()).as(getOutput()).isEqualTo(expected);
        assertThat(getOutput()).doesNotContain("\tat ", "internal error");
        return this;
    }

    Invocation awaitOutput(String text) {
        Waits.waitUntil(text, () -> getOutput().contains(text) || hasExited());
        assertThat(getOutput()).contains(text);
        return this;
    }

    Invocation awaitProgressRow() {
        return awaitOutput("[thread 0]");
    }

    /** Waits until a server listens, and returns its port. */
    int awaitPort() {
        Matcher port = Pattern.compile(", port (\\d+)")
                .matcher(awaitOutput("try: perftest").getStderr());
        assertThat(port.find()).isTrue();
        return Integer.parseInt(port.group(1));
    }
}
