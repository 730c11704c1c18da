package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;

/** Hosts that lack IPv6, shared memory, native libraries or a supported processor. */
@Tag("system")
class HostEnvironmentIT extends CommandTestBase {
    private static final String SHORT_TEST = " -w 0 -n 20 ";
    private static final String TCP_AND_UDP = SHORT_TEST + "--sweep transport=tcp,udp";

    @Test
    void ipv6LiteralsWorkWithAndWithoutBrackets() {
        assumeTrue(readFile(Path.of("/proc/net/if_inet6")).contains(" lo"), "this machine has no IPv6");
        int port = startInProcessServer("--keep --bind ::1").awaitPort();

        for (String host : List.of("::1 -p " + port, "[::1] -6 -p " + port, "-l -6")) {
            startInProcess(host + TCP_AND_UDP + " --json ./run.json").assertExitCode(0);
            assertThat(readResults("run.json"))
                    .allMatch(result -> result.facts().get("server_address").endsWith(":1"));
        }
    }

    @Test
    void runsWithoutIpv6() {
        addJvmOptions("-Djava.net.preferIPv4Stack=true");

        assertThat(runForResults("-l" + TCP_AND_UDP)).hasSize(2);
        assertThat(startPerftest("::1").assertExitCode(1).getStderr())
                .hasLineCount(1)
                .contains("no IPv6");
    }

    @ParameterizedTest
    @CsvSource({"64m,0,ring", "1m,0,ring", "8k,1,8192 free"})
    void smallShmDirectoryUsesARingOrNamesItsFreeSpace(String size, int exitCode, String expected) {
        assertThat(startShellInMountNamespace(
                                "mkdir small; mount -t tmpfs -o size=" + size + " none small; "
                                        + "perftest -l -x shm -s 100M -V -n 2 -w 0 -E sleep -fX --shm-dir small --sweep test=tag_lat,put_bw,get")
                        .assertExitCode(exitCode)
                        .getStdout())
                .contains(expected);
    }

    @Test
    void missingNativeLibrarySelectsNioAndFailsAnExplicitPath() {

        addJvmOptions("-Djava.io.tmpdir=/proc -Dio.netty.native.workdir=/proc");

        assertThat(runForResults("-l" + TCP_AND_UDP))
                .allSatisfy(result -> assertThat(result.text(Column.NOTES))
                        .contains("the client fell back to --io nio", "the server fell back to --io nio"))
                .extracting(result -> result.text(Column.IO))
                .containsExactly("nio", "nio");
        assertThat(startPerftest("-l -t tag_lat --io direct").assertExitCode(1).getStdout())
                .containsPattern("FAILED: .*--io direct is not available: .+");
    }

    @ParameterizedTest
    @CsvSource({"tmp,direct", "home,direct", "tmp home,nio"})
    void noexecDirectoriesCauseNoFailureAndNoLibraryOutput(String directories, String path) {
        addJvmOptions("-Djava.io.tmpdir=" + directory + "/tmp -Duser.home=" + directory + "/home");
        environment.put("XDG_CACHE_HOME", directory + "/home");
        writeFile("tests", "socket -t tag_lat\nlarge -x shm -D zcopy -s 64K\nsleeping -x shm -E sleep\n");

        TestProcess run = startShellInMountNamespace(
                "mkdir tmp home; for each in " + directories + "; do mount -t tmpfs -o noexec none $each; done;"
                        + "cp -r '" + CACHE + "/perftest' home; perftest -l -b tests -f --json run.json" + SHORT_TEST
                        + "|| status=$?; find tmp home -name '*.so' -o -name '*.tmp'; exit ${status-0}");

        assertThat(run.assertExitCode(0).getStderr().lines()).allMatch(line -> line.startsWith("perftest: "));
        assertThat(run.getStdout()).doesNotContain(".so", ".tmp");
        assertThat(readResults("run.json").getFirst().text(Column.IO)).isEqualTo(path);
        assertThat(readResults("run.json")).extracting(Result::status).containsExactly(Status.OK, Status.OK, Status.OK);
    }

    @Test
    void loopbackOnlyHostCausesNoLibraryOutput() {
        assumeInstalled("ip");

        TestProcess run = startShellInMountNamespace(
                "unshare -n sh -c 'ip link set lo up && \"$0\" -l -t tag_lat --io epoll" + SHORT_TEST + "' \"$0\"");

        assertThat(run.assertExitCode(0).getStderr().lines())
                .noneMatch(line -> line.contains("netty"))
                .allMatch(line -> line.startsWith("perftest: "));
    }

    @Test
    void unsupportedArchitectureRunsUnpinnedAndRefusesCounters() {
        addJvmOptions("-Dos.arch=ppc64le");

        assertThat(runForResults("-l -t tag_lat" + SHORT_TEST).getFirst().facts())
                .containsEntry("client_pinned", "no");
        assertThat(startPerftest("-l -t tag_lat --counters" + SHORT_TEST)
                        .assertExitCode(1)
                        .getStdout())
                .contains("--counters needs an x86-64 or 64-bit Arm processor, and this one is ppc64le");
    }

    /** Newer kernels hide what a late setting costs, so the order of the calls is checked. */
    @Test
    void receiveBufferIsSetOnlyBeforeListenAndConnect() {
        assumeInstalled("strace");

        startCommand("strace -ff -qq -o calls -e trace=setsockopt,listen,connect perftest -l -t tag_lat --rcvbuf 77777"
                        + SHORT_TEST)
                .assertExitCode(0);
        String calls = startShell("cat calls.* | grep -E '77777|^listen|^connect'")
                .assertExitCode(0)
                .getStdout();

        assertThat(calls.lines().filter(call -> call.contains("77777"))).hasSize(2);
        assertThat(calls)
                .containsPattern("setsockopt\\((\\d+), SOL_SOCKET, SO_RCVBUF.*\nlisten\\(\\1,")
                .containsPattern("setsockopt\\((\\d+), SOL_SOCKET, SO_RCVBUF.*\nconnect\\(\\1,");
    }

    /** BBR's pacing stays on if the algorithm is changed after the handshake. */
    @Test
    void congestionControlIsSetBeforeListenAndConnect() {
        assumeInstalled("strace");

        startCommand(
                        "strace -ff -qq -o calls -e trace=setsockopt,listen,connect perftest -l -t tag_lat --congestion reno"
                                + SHORT_TEST)
                .assertExitCode(0);

        assertThat(startShell("cat calls.* | grep -E 'TCP_CONGESTION|^listen|^connect'")
                        .assertExitCode(0)
                        .getStdout())
                .containsPattern("setsockopt\\((\\d+), SOL_TCP, TCP_CONGESTION.*\nlisten\\(\\1,")
                .containsPattern("setsockopt\\((\\d+), SOL_TCP, TCP_CONGESTION.*\nconnect\\(\\1,");
    }

    @Test
    void defaultRunLoadsNoUnusedLibrary() {
        // The archive would load all its classes at once.
        environment.put("XDG_CACHE_HOME", "/dev/null");
        addJvmOptions("-Xlog:class+load:file=classes-%p.log");
        startPerftest("-l -t tag_lat" + SHORT_TEST).assertExitCode(0);

        assertThat(startShell("cat classes-*.log").assertExitCode(0).getStdout())
                .contains("io.netty")
                .doesNotContain("org.lwjgl", "tools.jackson", "commons.csv", "commons.statistics");
    }

    @Test
    void runWithoutTlsLoadsNoTlsClass() {
        addJvmOptions("-Xlog:class+load:file=classes-%p");
        startPerftest("-l -w 0 -n 9 -t tag_lat --sweep io=direct,epoll --sweep connections=1,2")
                .assertExitCode(0);

        assertThat(startShell("cat classes-*").assertExitCode(0).getStdout())
                .contains("PipelineConnections")
                .doesNotContain("handler.ssl", "tcnative");
    }
}
