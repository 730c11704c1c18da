package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.spec.Column;

/** A set-up that exceeds a limit of the process names that limit on both ends. */
@Tag("system")
class ResourceLimitsIT extends CommandTestBase {
    private static final String ONE_TEST = " -t tag_lat -w 0 -n 10 -E sleep ";

    private void assertRefusesAndRecovers(TestProcess server, String limit) {
        assertThat(startInProcessClient(server.awaitPort(), ONE_TEST + "-T 64 --io io_uring")
                        .assertExitCode(1)
                        .getStdout())
                .contains("FAILED", limit);
        server.awaitOutput(limit);
        startInProcessClient(
                        server.awaitPort(),
                        ONE_TEST + "--counters -T 2 --sweep io=direct,epoll,io_uring,nio --sweep transport=tcp,udp")
                .assertExitCode(0);
    }

    @Test
    void descriptorLimitIsNamedAndIdleConnectionsDoNotExhaustIt() throws IOException {
        TestProcess server = startCommand("prlimit --nofile=150 perftest --keep --bind 127.0.0.1 -p 0");
        for (int idle = 0; idle < 200; idle++) {
            closeAfterTest(new Socket("127.0.0.1", server.awaitPort()));
        }

        assertRefusesAndRecovers(server, "the limit of 150 open files (ulimit -n)");
    }

    @Test
    void threadLimitIsNamed() {
        assumeTrue(isRoot(), "the limit counts all of a user's threads, so it takes a user who runs nothing else");
        startShell("chmod 755 . && cp -r '" + DISTRIBUTION + "' copy").assertExitCode(0);
        // The JVM's own threads grow with the CPUs.
        addJvmOptions("-XX:ActiveProcessorCount=2");

        assertRefusesAndRecovers(
                startCommand(
                        "setpriv --reuid 54321 --regid 54321 --clear-groups prlimit --nproc=40 copy/perftest --keep --bind 127.0.0.1 -p 0"),
                "the limit of 40 processes (ulimit -u)");
    }

    @ParameterizedTest
    @CsvSource({"report run.json --html out,1", "compare run.json run.json --markdown out,10000"})
    void heapLimitIsNamedAndLeavesNoFile(String command, int resultCount) {
        startInProcessPair(ONE_TEST + "--json ./run.json").assertExitCode(0);
        List<String> lines = readFile(directory.resolve("run.json")).lines().toList();
        String result = lines.getLast().replaceFirst("\"histogram\":\"[^\"]*", "\"histogram\":\"");
        writeFile("run.json", lines.getFirst() + "\n" + (result + "\n").repeat(resultCount));
        addJvmOptions("-Xmx8m");

        assertThat(startPerftest(command).assertExitCode(1).getStderr())
                .hasLineCount(1)
                .contains("out of memory", "PERFTEST_JAVA_OPTS=-Xmx");
        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void clientsDescriptorLimitIsLoggedByTheServer() {
        Invocation server = startInProcessServer("");

        TestProcess client = startCommand("prlimit --nofile=150 perftest 127.0.0.1 -p " + server.awaitPort() + ONE_TEST
                + "--sweep threads=64..99+1,1");

        assertThat(client.assertExitCode(1).getStdout()).containsPattern("(?s)FAILED: .*150 open files.*Final: +10 ");
        assertThat(server.assertExitCode(0).getStderr()).containsPattern("failed on the client: .*150 open files");
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "epoll"})
    void eachConnectionUsesOneDescriptorUpToTheHardLimit(String io) {
        String limitedCommand =
                "ulimit -Sn 256; ulimit -Hn 1200; perftest -l -t tag_lat -w 0 -n 3000 -E sleep --json run.json --io "
                        + io;
        startShell(limitedCommand + " --sweep connections=1000,1200").assertExitCode(1);
        List<Result> results = readResults("run.json");

        assertThat(results.getFirst().number(Column.CONNECTION_MIN_PERCENT)).isBetween(1.0, 100.0);
        assertThat(results.get(1).text(Column.REASON)).contains("limit of 1200 open files");
    }
}
