package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --ssh}: copying the program, starting the server, and cleaning up. */
class SshIT extends SshTestBase {
    @Test
    void programIsCopiedOnceAndRunsOverIpv4AndIpv6() {
        String tests = SHORT_TEST + "--sweep transport=tcp,udp -b types --json run.json";

        assertThat(startOnNear("--ssh root@chatty" + tests).assertExitCode(0).getStderr())
                .contains("copying perftest");
        assertThat(directory.resolve("ran")).doesNotExist();
        assertThat(readResults("run.json"))
                .hasSize(4)
                .allMatch(result -> result.facts().get("server_address").equals("10.77.0.2"));
        assertThat(startOnNear("--ssh fd77::2 -d wire" + tests)
                        .assertExitCode(0)
                        .getStderr())
                .doesNotContain("copying");
        assertThat(readResults("run.json"))
                .hasSize(4)
                .allMatch(result -> result.facts().get("server_address").startsWith("fd77:"));
        awaitFarProcessTermination();
    }

    @Test
    void pluginIsCopiedToTheServer() throws IOException {
        PluginJar.write(directory.resolve("my plugin/a $b.jar"), "example.DatagramPlugin");

        startOnNear("--ssh node2 --plugin 'my plugin' -x datagram -t tag_lat" + SHORT_TEST)
                .assertExitCode(0);
    }

    @Test
    void jvmOptionsReachTheRemoteJvmUnexpanded() {
        String marker = directory + "/ran";
        startOnNear("--ssh node2 -t tag_lat" + SHORT_TEST + "--jvm '-Xlog:gc:file=" + directory + "/gc-%p.log -Dx=$(>"
                        + marker + ");`>" + marker + "`*'")
                .assertExitCode(0);

        assertThat(directory.toFile().list((parent, name) -> name.startsWith("gc-")))
                .hasSize(2);
        assertThat(Path.of(marker)).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"INT,130", "TERM,143", "KILL,137"})
    void signalToTheClientLeavesNoRemoteProcess(String signal, int exitCode) {
        TestProcess client = startOnNear("--ssh node2 -t tag_lat -n 0 -w 0 -E sleep --interval 50ms")
                .awaitProgressRow();
        TestProcess.sendSignal(signal, -client.process.pid());

        assertThat(client.assertExitCode(exitCode).getStdout().matches("(?s).*Final: +\\d.*"))
                .isEqualTo(!signal.equals("KILL"));
        awaitFarProcessTermination();
    }

    @Test
    void missingRemotePrerequisiteIsNamed() {
        assertThat(startOnNear("--ssh javaless").assertExitCode(1).getStderr())
                .hasLineCount(1)
                .contains("java was not found on javaless");
        writeFile("old/bin/java", "#!/bin/sh\necho 'openjdk version \"11.0.21\"' >&2\n")
                .toFile()
                .setExecutable(true);
        assertThat(startOnNear("--ssh outdated").assertExitCode(1).getStderr().lines())
                .hasSize(2)
                .last()
                .asString()
                .contains("outdated", "is Java 11.0.21, and Java 25");
        assertThat(startOnNear("--ssh homeless").assertExitCode(1).getStderr())
                .hasLineCount(1)
                .contains("home directory is missing");
        assertThat(startOnNear("--ssh 10.77.0.1").assertExitCode(1).getStderr())
                .hasLineCount(1)
                .contains("Connection refused");
    }
}
