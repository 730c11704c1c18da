package perftest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static perftest.cli.Waits.waitUntil;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import perftest.cli.command.ProcessContext;
import perftest.measure.Clock;
import perftest.measure.ManualClock;
import perftest.report.file.SavedRun;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.text.Words;

/** Starts the command in a process or in the test JVM, and terminates whatever still runs when a test ends. */
abstract class CommandTestBase {
    static final Path DISTRIBUTION = Path.of(System.getProperty("perftest.distribution"));
    static final String PERFTEST = DISTRIBUTION.resolve("perftest").toString();
    static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();
    static final String CACHE = System.getenv("XDG_CACHE_HOME");

    /** The JVM options, from the POM, that minimize the CPU time of a short run. */
    static final String COLD_JVM_OPTIONS = System.getenv("PERFTEST_JAVA_OPTS");

    /** For a command whose heartbeats stop with a {@link ManualClock}, and for its peer. */
    static final String LONG_TIMEOUT = " --timeout 1h ";

    /** Below the ephemeral range, so that no concurrent test takes a port between its probe and its use. */
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(20_000);

    private static final String SHELL_PRELUDE = "perftest() { \"$0\" \"$@\"; }; set -o pipefail; ";

    /** The launcher's first start creates the class archive. Tests of processes wait for it, and the others overlap it. */
    private static final Process CLASS_ARCHIVE_CREATION = startClassArchiveCreation();

    @TempDir
    Path directory;

    /** The variables that the following commands get. None of the user's own configures them. */
    final Map<String, String> environment = new HashMap<>();

    /** The timeout clock of the following in-process commands. */
    Clock timeoutClock = Clock.SYSTEM;

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();

    private static Process startClassArchiveCreation() {
        try {
            return new ProcessBuilder(PERFTEST, "--version").start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An isolated test has the CPUs to itself, and its processes get the default JVM options. In the others, C2 would only cost CPU time. */
    @BeforeEach
    void selectCompiler() {
        environment.put("PERFTEST_JAVA_OPTS", getClass().isAnnotationPresent(Isolated.class) ? "" : COLD_JVM_OPTIONS);
    }

    @AfterEach
    void closeResources() {
        CloseHelper.closeAll(resources);
    }

    <T extends AutoCloseable> T closeAfterTest(T resource) {
        resources.push(resource);
        return resource;
    }

    void addJvmOptions(String options) {
        environment.merge("PERFTEST_JAVA_OPTS", " " + options, String::concat);
    }

    ManualClock useManualClock() {
        ManualClock clock = new ManualClock();
        timeoutClock = clock;
        return clock;
    }

    TestProcess startProcess(List<String> command) {
        waitUntil("the class archive", () -> !CLASS_ARCHIVE_CREATION.isAlive());
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(UCX|PERFTEST|SLURM|PMI|OMPI)_.*|_?(JDK_)?JAVA_(TOOL_)?OPTIONS"));
        builder.environment().putAll(environment);
        return closeAfterTest(new TestProcess(builder, directory));
    }

    /** Starts a command line in which the word {@code perftest} is the launcher under test. */
    TestProcess startCommand(String line) {
        return startProcess(Words.split(line).stream()
                .map(word -> word.equals("perftest") ? PERFTEST : word)
                .toList());
    }

    TestProcess startShell(String script) {
        return startProcess(List.of("bash", "-c", SHELL_PRELUDE + script, PERFTEST));
    }

    TestProcess startShellInMountNamespace(String script) {
        assumeTrue(startShell("unshare -rm true").awaitExit() == 0, "this user cannot create a mount namespace");
        return startProcess(List.of("unshare", "-rm", "bash", "-ec", SHELL_PRELUDE + script, PERFTEST));
    }

    TestProcess startPerftest(String arguments) {
        return startCommand("perftest " + arguments);
    }

    TestProcess startServer(String arguments) {
        TestProcess server = startPerftest("--bind 127.0.0.1 -p 0 " + arguments);
        server.awaitPort();
        return server;
    }

    TestProcess startClient(int port, String arguments) {
        return startPerftest("127.0.0.1 -p " + port + " " + arguments);
    }

    /** Runs a client process to exit code 0, and returns its results. */
    List<Result> runForResults(String arguments) {
        startPerftest(arguments + " --json results.json").assertExitCode(0);
        return readResults("results.json");
    }

    /** An argument that starts with {@code ./} is resolved against the test's directory. */
    InProcessCommand startInProcess(String arguments) {
        return closeAfterTest(new InProcessCommand(
                Words.split(arguments).stream()
                        .map(word -> word.startsWith("./")
                                ? directory.resolve(word).normalize().toString()
                                : word)
                        .toList(),
                new ProcessContext(Map.copyOf(environment), timeoutClock)));
    }

    InProcessCommand startInProcessServer(String arguments) {
        InProcessCommand server = startInProcess("--bind 127.0.0.1 -p 0 " + arguments);
        server.awaitPort();
        return server;
    }

    InProcessCommand startInProcessClient(int port, String arguments) {
        return startInProcess("127.0.0.1 -p " + port + " " + arguments);
    }

    /** The equivalent of {@code -l} with no process. Returns the client. */
    InProcessCommand startInProcessPair(String clientArguments) {
        return startInProcessClient(startInProcessServer("").awaitPort(), clientArguments);
    }

    Relay startRelay(Invocation server) {
        try {
            return closeAfterTest(new Relay(server.awaitPort()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Compiles one of the C files in {@code rig} as a shared library. */
    Path buildLibrary(String name) {
        assumeInstalled("gcc");
        startCommand("gcc -O1 -shared -fPIC -o " + name + ".so '" + PROJECT.resolve("rig/" + name + ".c") + "'")
                .assertExitCode(0);
        return directory.resolve(name + ".so");
    }

    List<Result> readResults(String fileName) {
        return SavedRun.read(directory.resolve(fileName)).results();
    }

    /** Checks that {@code run.json} has a result of an interrupted test, with {@code expectedNote}. */
    void assertPartialResult(String expectedNote) {
        Result result = readResults("run.json").getFirst();
        assertThat(result.status()).isEqualTo(Status.OK);
        assertThat(result.number(Column.ITERATIONS)).isPositive();
        assertThat(result.text(Column.NOTES)).contains(expectedNote);
    }

    Path writeFile(String name, String text) {
        try {
            Files.createDirectories(directory.resolve(name).getParent());
            return Files.writeString(directory.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns an empty string if the file cannot be read. */
    static String readFile(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    static int findFreePort() {
        while (true) {
            try (ServerSocket probe = new ServerSocket(NEXT_PORT.incrementAndGet())) {
                return probe.getLocalPort();
            } catch (BindException inUse) {
                continue;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static void assertFitsScreen(String text) {
        assertThat(text.lines()).hasSizeLessThan(24).allMatch(line -> line.length() <= 80);
    }

    static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    static void assumeInstalled(String... programs) {
        for (String program : programs) {
            assumeTrue(
                    Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":"))
                            .anyMatch(bin -> Files.isExecutable(Path.of(bin, program))),
                    program + " is not installed");
        }
    }
}
