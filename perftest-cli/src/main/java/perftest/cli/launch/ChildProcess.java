package perftest.cli.launch;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.cli.console.Terminal;
import perftest.cli.launch.ChildMessage.ServerListening;
import perftest.cli.launch.ChildMessage.TrialStarted;
import perftest.cluster.ClusterMessage;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.control.Protocol;
import perftest.control.RecordCodec;
import perftest.control.Timeouts;
import perftest.measure.Deadline;
import perftest.platform.jvm.DaemonThreads;
import perftest.session.EndOptions;
import perftest.session.ServerOptions;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * A child process that must not outlive this one. It reads its options, including the token, from standard input
 * instead of its command line, and exits at end of input, also if this process is killed or ssh disconnects.
 */
public final class ChildProcess implements AutoCloseable {
    public static final String SERVER = "--child-server";
    public static final String TRIAL = "--child-trial";
    public static final String AGENT = "--child-agent";

    static final String JAVA_OPTIONS = "PERFTEST_JAVA_OPTS";

    static final long STARTUP_TIMEOUT_NS = 60 * Units.SECOND_NS;

    private static final int MAX_RETAINED_LINES = 4;
    private static final int EXIT_TIMEOUT_S = 5;
    private static final long POLL_INTERVAL_NS = 50 * Units.MILLISECOND_NS;

    private final String name;
    private final Process process;
    private final ChildOutput output;
    private final List<String> lastLines = new CopyOnWriteArrayList<>();
    private volatile @Nullable Terminal forwardTo;

    ChildProcess(String name, List<String> command, List<String> jvmOptions) {
        this.name = name;
        // Ctrl-C, timeout(1) and SIGHUP signal the whole process group, but the child must finish the running test.
        List<String> wrappedCommand =
                new ArrayList<>(List.of("sh", "-c", "trap '' INT TERM HUP; exec \"$@\"", "perftest"));
        wrappedCommand.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(wrappedCommand).redirectErrorStream(true);
        builder.environment()
                .merge(JAVA_OPTIONS, String.join(" ", jvmOptions), (inherited, added) -> inherited + " " + added);
        builder.environment().remove("PERFTEST_TOKEN");
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new Failure("cannot start " + name, e);
        }
        output = new ChildOutput(process.getInputStream(), this::handleOtherLine);
    }

    /** Starts a local perftest. Running the script through sh also works in a {@code noexec} directory. */
    static ChildProcess startLocal(String name, String role, List<String> jvmOptions, Collection<Path> plugins) {
        List<String> command =
                new ArrayList<>(List.of("sh", Installation.getLauncher().toString(), role));
        plugins.forEach(path -> command.add(path.toString()));
        return new ChildProcess(name, command, jvmOptions);
    }

    private void handleOtherLine(String line) {
        Terminal terminal = forwardTo;
        if (terminal != null) {
            terminal.logMessage(name + ": " + line);
        } else if (!line.isBlank() && !line.startsWith("Picked up ")) {
            lastLines.add(line.replaceFirst("^perftest: ", "").strip());
            if (lastLines.size() > MAX_RETAINED_LINES) {
                lastLines.removeFirst();
            }
        }
    }

    private String describeEarlyExit() {
        return name + " exited prematurely" + (lastLines.isEmpty() ? "" : ": " + String.join("; ", lastLines));
    }

    /** Ignores a write error, because the next read reports the child's exit with its last lines. */
    void write(byte[] bytes) {
        try {
            process.getOutputStream().write(bytes);
            process.getOutputStream().flush();
        } catch (IOException exited) {
            return;
        }
    }

    /** Returns the next status word of the ssh script. After a failure the caller must kill the process. */
    String awaitStatus(long timeoutNs, BooleanSupplier stopRequested) {
        FutureTask<String> status = new FutureTask<>(
                () -> Optional.ofNullable(output.readMarkedLine()).orElseThrow(() -> new Failure(describeEarlyExit())));
        DaemonThreads.start("perftest-child-output", status);
        return awaitStart(timeoutNs, stopRequested, blockingNs -> {
            try {
                return status.get(blockingNs, TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                return null;
            } catch (ExecutionException | InterruptedException e) {
                throw new Failure(describeEarlyExit());
            }
        });
    }

    /** Starts a child server with {@code options}, and returns its port. The session detects a frozen server. */
    int startServer(ServerOptions options, Terminal terminal, BooleanSupplier stopRequested) {
        Channel<ChildMessage> channel = openChannel(
                        options, ChildMessage.PROTOCOL, name, Timeouts.NONE, this::describeEarlyExit)
                .start();
        return awaitFirstMessage(channel, ServerListening.class, terminal, stopRequested)
                .port();
    }

    Channel<ChildMessage> startTrial(
            ChildMain.TrialOptions options,
            Channel.Monitor<ChildMessage> monitor,
            Terminal terminal,
            BooleanSupplier stopRequested) {
        Channel<ChildMessage> channel = openChannel(
                options, ChildMessage.PROTOCOL, name, getTimeouts(options.client()), this::describeEarlyExit);
        channel.setMonitors(List.of(monitor));
        awaitFirstMessage(channel.start(), TrialStarted.class, terminal, stopRequested);
        return channel;
    }

    Channel<ClusterMessage> startAgent(ServerOptions options) {
        lastLines.clear();
        return openChannel(
                        options,
                        ClusterMessage.PROTOCOL,
                        "it",
                        getTimeouts(options),
                        () -> lastLines.isEmpty() ? "its perftest process exited" : String.join("; ", lastLines))
                .start();
    }

    private static Timeouts getTimeouts(EndOptions options) {
        return new Timeouts(options.timeoutClock, options.timeoutNs, options.timeoutNs, STARTUP_TIMEOUT_NS);
    }

    /**
     * Sends {@code options}, which the child reads before it opens its end. The caller starts the channel, whose loss kills the child.
     */
    private <M> Channel<M> openChannel(
            Object options, Protocol<M> protocol, String peerName, Timeouts timeouts, Supplier<String> exitMessage) {
        write(RecordCodec.encode(options));
        InputStream in = new FilterInputStream(output) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = super.read(bytes, offset, length);
                if (count < 0) {
                    throw new PeerLostException(exitMessage.get());
                }
                return count;
            }
        };
        OutputStream out = new FilterOutputStream(process.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
                out.flush();
            }
        };
        return new Channel<>(protocol, new Channel.Streams(in, out, this::kill), peerName, timeouts);
    }

    /** From then on the child's other output is forwarded, instead of being retained to explain a failed start. */
    private <T extends ChildMessage> T awaitFirstMessage(
            Channel<ChildMessage> channel, Class<T> expected, Terminal terminal, BooleanSupplier stopRequested) {
        T message = channel.expect(awaitStart(STARTUP_TIMEOUT_NS, stopRequested, channel::poll), expected);
        forwardTo = terminal;
        return message;
    }

    /** Counts polls, so that the time for which this process is suspended does not count towards {@code timeoutNs}. */
    private <T> T awaitStart(
            long timeoutNs, BooleanSupplier stopRequested, Deadline.TimedCall<T, RuntimeException> poll) {
        for (long waitedNs = 0; waitedNs < timeoutNs && !stopRequested.getAsBoolean(); waitedNs += POLL_INTERVAL_NS) {
            try {
                T result = poll.call(POLL_INTERVAL_NS);
                if (result != null) {
                    return result;
                }
            } catch (PeerLostException e) {
                // The loss of a child ends its test, and a PeerLostException would end the batch.
                throw new Failure(Failure.describe(e));
            }
        }
        throw new Failure(
                stopRequested.getAsBoolean()
                        ? "interrupted"
                        : name + " did not start within " + Units.formatDuration(timeoutNs));
    }

    void kill() {
        process.toHandle().destroyForcibly();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Also kills the ssh of a jump host, which would otherwise keep its prompt on the terminal. */
    void killProcessTree() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        kill();
    }

    @Override
    public void close() {
        CloseHelper.quietClose(process.getOutputStream());
        try {
            if (!process.waitFor(EXIT_TIMEOUT_S, TimeUnit.SECONDS)) {
                kill();
            }
        } catch (InterruptedException e) {
            kill();
            Thread.currentThread().interrupt();
        }
    }
}
