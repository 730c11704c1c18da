package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A process that a test has started, with its output so far. */
final class TestProcess extends Invocation {
    final Process process;

    private final Path stdout;
    private final Path stderr;

    TestProcess(ProcessBuilder builder, Path outputDirectory) {
        try {
            stdout = Files.createTempFile(outputDirectory, "out", null);
            stderr = Files.createTempFile(outputDirectory, "err", null);
            // A build that runs in the background ignores SIGINT or SIGHUP, and its children would inherit that.
            builder.command(Stream.concat(Stream.of("env", "--default-signal=INT,HUP"), builder.command().stream())
                    .toList());
            process = builder.redirectOutput(stdout.toFile())
                    .redirectError(stderr.toFile())
                    .start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    String getStdout() {
        return CommandTestBase.readFile(stdout);
    }

    @Override
    String getStderr() {
        return CommandTestBase.readFile(stderr);
    }

    @Override
    boolean isAlive() {
        return process.isAlive();
    }

    @Override
    int awaitExit() {
        Waits.waitUntil("the exit of " + process.info().commandLine(), this::hasExited);
        return process.exitValue();
    }

    @Override
    TestProcess assertExitCode(int expected) {
        super.assertExitCode(expected);
        return this;
    }

    @Override
    TestProcess awaitOutput(String text) {
        super.awaitOutput(text);
        return this;
    }

    @Override
    TestProcess awaitProgressRow() {
        super.awaitProgressRow();
        return this;
    }

    List<ProcessHandle> getDescendants() {
        return process.descendants().toList();
    }

    static boolean hasWorkerThread(ProcessHandle process) {
        return hasThread(process, "perftest-worker");
    }

    static boolean hasThread(ProcessHandle process, String namePrefix) {
        File[] tasks = new File("/proc/" + process.pid() + "/task").listFiles();
        return tasks != null
                && Stream.of(tasks)
                        .anyMatch(task -> CommandTestBase.readFile(task.toPath().resolve("comm"))
                                .startsWith(namePrefix));
    }

    int countProcEntries(String subdirectory) {
        return new File("/proc/" + process.pid(), subdirectory).list().length;
    }

    /** Returns the counts of its sockets, anonymous descriptors, shared mappings and worker threads, by kind. */
    List<String> listResources() {
        String script =
                "cd /proc/$0; { ls -l fd | grep -oE 'socket|anon_inode:.*|/shm/'; grep -oE 'io_uring|/shm/' maps;"
                        + " cat task/*/comm | grep worker; } | sort | uniq -c";
        try {
            return new ProcessBuilder("sh", "-c", script, "" + process.pid())
                    .start()
                    .inputReader()
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void sendSignal(String name) {
        sendSignal(name, process.pid());
    }

    /** @param pid negative for a process group */
    static void sendSignal(String name, long pid) {
        try {
            assertThat(new ProcessBuilder("sh", "-c", "kill -s " + name + " -- " + pid)
                            .start()
                            .waitFor())
                    .isZero();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        getDescendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
