package perftest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import perftest.cli.command.ProcessContext;
import perftest.cli.console.ExitCode;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.measure.Clock;
import perftest.measure.ManualClock;
import perftest.platform.jvm.DaemonThreads;
import perftest.text.Units;

/** The command on a thread of the test JVM, with its own environment variables and timeout clock. */
final class InProcessCommand extends Invocation {
    private static final int MAX_THREADS = 256;

    private final ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    private final ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    private final CompletableFuture<ExitCode> exit = new CompletableFuture<>();
    private final Clock clock;
    private final SignalHandler interrupt;

    /** Every thread that the command starts inherits this group. */
    private final ThreadGroup threads = new ThreadGroup("command");

    InProcessCommand(List<String> arguments, ProcessContext context) {
        clock = context.timeoutClock();
        interrupt = new SignalHandler(clock);
        Thread.ofPlatform()
                .group(threads)
                .daemon()
                .start(() -> exit.complete(Main.run(
                        arguments, context, new Terminal(stdout, stderr, false, interrupt::wasSignalled), interrupt)));
    }

    @Override
    String getStdout() {
        return stdout.toString(UTF_8);
    }

    @Override
    String getStderr() {
        return stderr.toString(UTF_8);
    }

    @Override
    boolean isAlive() {
        return !exit.isDone();
    }

    @Override
    int awaitExit() {
        Waits.waitUntil("the exit of the command", exit::isDone);
        return exit.join().code;
    }

    @Override
    InProcessCommand awaitProgressRow() {
        super.awaitProgressRow();
        return this;
    }

    long countThreads(String namePrefix) {
        Thread[] active = new Thread[MAX_THREADS];
        return Stream.of(active)
                .limit(threads.enumerate(active))
                .filter(thread -> thread.getName().startsWith(namePrefix))
                .count();
    }

    /** Runs the shutdown hook, as SIGINT does. Returns once the stop is requested. */
    void sendInterrupt() {
        Thread hook = DaemonThreads.start("signal", interrupt::onSignal);
        Waits.waitUntil("the stop request", () -> interrupt.getAsBoolean() || !hook.isAlive());
    }

    /** Repeats the interrupt, which has no effect until the command has armed its handler. */
    @Override
    public void close() {
        Waits.waitUntil("the exit of the interrupted command", () -> {
            if (isAlive() && !interrupt.getAsBoolean()) {
                sendInterrupt();
            } else if (isAlive() && clock instanceof ManualClock manual) {
                manual.advance(Units.SECOND_NS);
            }
            return hasExited();
        });
    }
}
