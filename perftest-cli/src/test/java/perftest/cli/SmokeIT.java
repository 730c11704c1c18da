package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.awaitTermination;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Status;

/** The few tests of real processes in the default build. They need only the launcher, and run with C2. */
@Isolated
class SmokeIT extends CommandTestBase {
    private static final String UNBOUNDED = " -t tag_lat -w 0 -n 0 -E sleep --interval 50ms --json run.json ";

    /** Only the duration of each row, 1 s by default, differs from the README's command. */
    @Test
    void readmeSweepPrintsEveryRowFromC2CompiledLoops() throws IOException {
        String command = readFile(PROJECT.resolve("README.md"))
                .split("```sh\n")[1]
                .lines()
                .findFirst()
                .orElseThrow();
        Files.createSymbolicLink(directory.resolve("perftest"), Path.of(PERFTEST));
        addJvmOptions("-Xlog:jit+compilation=debug:file=jit-%p.log");

        TestProcess run = startProcess(List.of("sh", "-c", command.split("#")[0] + "--duration 50ms"))
                .assertExitCode(0);

        assertThat(run.getStdout().lines().filter(line -> line.startsWith("Final:")))
                .hasSize(32)
                .allMatch(row -> row.matches("Final: +[1-9]\\d*( +\\d+\\.\\d+){5}( +[1-9]\\d*){2}"));
        assertThat(run.getStderr())
                .containsOnlyOnce("transport tcp, socket path direct")
                .containsOnlyOnce("transport shm");
        assertThat(startProcess(List.of("sh", "-c", "grep -hE ' 4 +perftest.*Loop::run' jit-*.log"))
                        .assertExitCode(0)
                        .getStdout())
                .contains("PingPongLoop::run", "StreamLoop::run", "ResponderLoop::run");
    }

    @Test
    void checkGivesAVerdictOnLoopback() {
        // Its eight flows would spend most of the run in warm-up.
        addJvmOptions(COLD_JVM_OPTIONS);
        TestProcess check = startPerftest("check -l --duration 100ms --expect 1k --json run.json")
                .assertExitCode(0);

        assertThat(check.getStdout()).contains("Round trip, idle", "UDP loss").containsPattern("\nPASS: of 1 kbit/s");
        assertThat(readResults("run.json")).hasSize(8).allMatch(result -> result.status() == Status.OK);
    }

    @Test
    void serverRunsTheClientsTestAndPrintsItsBanner() {
        TestProcess server = startServer("-t tag_bw -b ignored");
        TestProcess client = startPerftest("-t ucp_am_lat -H 16 127.0.0.1 -s64 --duration 300ms --interval 50ms -NN -p "
                        + server.awaitPort())
                .assertExitCode(0);

        assertThat(client.getStdout())
                .contains("latency (usec)", "[thread 0]", "Final:")
                .containsPattern("\\d,\\d{3}");
        assertThat(server.assertExitCode(0).getStderr())
                .contains("| API:          protocol layer", "| Message size: 64", "| AM header size: 16");
        assertThat(server.getStdout()).isEmpty();
    }

    @Test
    void jvmOptionStartsTwoJvmsPerTrial() {
        startPerftest("-l -w 0 -n 200 -t tag_lat --trials 2 --jvm=-Xlog:gc:file=gc-%p.log")
                .assertExitCode(0);

        assertThat(directory.toFile().list((parent, name) -> name.startsWith("gc-")))
                .hasSize(4);
    }

    @Test
    void loopbackServerRequiresATokenThatIsNotOnItsCommandLine() {
        int port = findFreePort();
        TestProcess client = startPerftest("-l -t tag_lat --rate 100 -n 0 -w 0 --interval 50ms -p " + port)
                .awaitProgressRow();

        assertThat(startInProcessClient(port, "-t tag_lat").assertExitCode(1).getStderr())
                .contains("token");
        assertThat(readFile(
                        Path.of("/proc/" + client.getDescendants().getFirst().pid() + "/cmdline")))
                .doesNotContainPattern("\\p{XDigit}{32}");
    }

    @Test
    void sigintToTheProcessGroupWritesPartialResult() {
        TestProcess run = startCommand("setsid perftest -l" + UNBOUNDED).awaitProgressRow();
        List<ProcessHandle> server = run.getDescendants();

        TestProcess.sendSignal("INT", -run.process.pid());

        run.assertExitCode(130);
        assertPartialResult("this is a partial result");
        awaitTermination(server);
    }

    @Test
    void sigtermToTheServerWritesTheClientsPartialResult() {
        TestProcess server = startServer("--keep");
        TestProcess client = startClient(server.awaitPort(), UNBOUNDED + "--duration 10m --sweep size=1,2")
                .awaitProgressRow();

        server.sendSignal("TERM");

        server.assertExitCode(143);
        assertThat(client.assertExitCode(1).getStderr())
                .contains("the server was told to stop; 1 more tests did not run");
        assertPartialResult("this is a partial result");
    }

    @Test
    void closedStdoutWritesPartialResult() {
        assertThat(startProcess(List.of(
                                "sh", "-c", "{ \"$0\" -l" + UNBOUNDED + "; echo $? >status; } | head -1", PERFTEST))
                        .assertExitCode(0)
                        .getStderr())
                .containsOnlyOnce("cannot write standard output");
        assertThat(directory.resolve("status")).hasContent("1");
        assertPartialResult("this is a partial result");
    }

    @Test
    void sigkillLeavesFinishedRowsReadableAndNoServer() {
        writeFile("two", "done -n 10\nendless -n 0\n");
        TestProcess run =
                startPerftest("-l -w 0 -b two --interval 50ms --json run.json").awaitOutput("+endless");
        List<ProcessHandle> server = run.getDescendants();
        run.sendSignal("KILL");

        awaitTermination(server);
        assertThat(startInProcess("report ./run.json --csv -").assertExitCode(0).getStdout())
                .hasLineCount(2)
                .contains("\ndone,ok,");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "uds"})
    void killingBothEndsLeavesNoSharedMemoryFile(String transport) throws IOException {
        Files.createDirectory(directory.resolve("shm"));
        TestProcess client = startPerftest("-l" + UNBOUNDED + "-t tag_bw -s 1M --shm-dir shm -x " + transport)
                .awaitProgressRow();
        client.sendSignal("STOP");
        client.close();

        assertThat(directory.resolve("shm")).isEmptyDirectory();
    }

    @Test
    void unresolvableHostPrintsOneLine() {
        addJvmOptions("-Djdk.net.hosts.file=" + writeFile("hosts", ""));

        assertThat(startPerftest("nonesuch.invalid").assertExitCode(1).getStderr())
                .hasLineCount(1)
                .contains("cannot resolve");
    }

    @Test
    void launcherUsesTheClassArchiveAndCompressedPointersOnALargeMachine() {
        addJvmOptions("-XX:MaxRAM=64g -Xlog:gc+init:file=heap.log -Xlog:class+load:file=classes.log");

        startPerftest("--version").assertExitCode(0);

        assertThat(readFile(directory.resolve("classes.log")))
                .contains("perftest.cli.Main source: shared objects file");
        assertThat(readFile(directory.resolve("heap.log"))).contains("Compressed Oops: Enabled");
    }

    @ParameterizedTest
    @CsvSource({"java,1.8.0_392", "openjdk,17.0.15", "openjdk,24"})
    void launcherRejectsAnOldJavaAndNamesBothVersions(String name, String version) {
        writeFile("old/bin/java", "#!/bin/sh\necho '" + name + " version \"" + version + "\" 2021-03-16' >&2\n")
                .toFile()
                .setExecutable(true);
        environment.put("JAVA_HOME", directory + "/old");

        assertThat(startPerftest("-l").assertExitCode(1).getStderr())
                .hasLineCount(1)
                .contains("is Java " + version + ", and Java 25 or later is needed");
    }
}
