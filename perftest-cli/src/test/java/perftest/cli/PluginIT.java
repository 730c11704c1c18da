package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;

/** {@code --plugin} changes its process for good, so these tests start processes. */
class PluginIT extends CommandTestBase {
    private static final String PROVIDER = "example.DatagramPlugin";
    private static final String SHORT_TEST = " -t tag_lat -w 0 -n 50 --json run.json ";

    @BeforeEach
    void writePlugin() throws IOException {
        PluginJar.write(directory.resolve("my plugin/datagram.jar"), PROVIDER);
    }

    @Test
    void childProcessesGetThePluginWhichSeesNoneOfOurLibraries() {
        writeFile("batch", """
                plain --transport-option class=java.lang.String
                isolated --transport-option class=org.agrona.BitUtil
                fresh --jvm -Xss2m
                """);
        startPerftest("-l -x datagram -b batch --plugin 'my plugin'" + SHORT_TEST)
                .assertExitCode(1);

        List<Result> results = readResults("run.json");
        assertThat(results).extracting(Result::status).containsExactly(Status.OK, Status.FAILED, Status.OK);
        assertThat(results.get(0).options()).containsEntry("transport-option", "class=java.lang.String");
        assertThat(results.get(1).text(Column.REASON)).contains("datagram", "ClassNotFoundException");
        assertThat(startInProcess("report ./run.json").assertExitCode(0).getOutput())
                .contains("plain");
    }

    @Test
    void serverLoadsOnlyItsOwnPlugins() {
        String arguments = "--plugin 'my plugin' --sweep transport=datagram,tcp" + SHORT_TEST;
        startClient(startServer("").awaitPort(), arguments).assertExitCode(1);

        List<Result> results = readResults("run.json");
        assertThat(results).extracting(Result::status).containsExactly(Status.FAILED, Status.OK);
        assertThat(results.getFirst().text(Column.REASON)).contains("on the server", "datagram", "--plugin");
        startClient(startServer("--plugin 'my plugin/datagram.jar'").awaitPort(), arguments)
                .assertExitCode(0);
    }

    @Test
    void providerThatFailsToLoadFailsOnlyItsOwnTest() throws IOException {
        List<String> broken = List.of(
                PROVIDER + "$ThrowsInConstructor",
                PROVIDER + "$ThrowsInName",
                PROVIDER + "$HangsInConstructor",
                "example.Missing");
        PluginJar.write(directory.resolve("broken.jar"), String.join("\n", broken), PROVIDER);
        startClient(
                        startServer("--plugin 'my plugin'").awaitPort(),
                        "--plugin broken.jar --sweep transport=broken,datagram" + SHORT_TEST)
                .assertExitCode(1);

        List<Result> results = readResults("run.json");
        assertThat(results).extracting(Result::status).containsExactly(Status.FAILED, Status.OK);
        assertThat(results.getFirst().text(Column.REASON))
                .contains("transport broken is not available")
                .contains(broken);
    }

    @Test
    void devicesAndDryRunKnowThePlugin() {
        assertThat(startPerftest("devices --plugin 'my plugin'")
                        .assertExitCode(0)
                        .getStdout())
                .containsPattern("datagram +plug-in.*options class");
        assertThat(startPerftest("--dry-run -x datagram -t tag_bw --plugin 'my plugin'")
                        .assertExitCode(0)
                        .getStdout())
                .contains("datagram");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "--plugin missing|--plugin missing: no such file",
                "--plugin text.jar|cannot read text.jar as a jar",
                "--plugin empty|has no .jar file",
                "--plugin unlisted.jar|no provider is listed",
                "--plugin tcp.jar|duplicate transport name 'tcp'",
                "--plugin 'my plugin' --plugin copy.jar|duplicate transport name 'datagram'",
                "--plugin 'my plugin' -b typo|typo:1: -x: unknown transport .*did you mean datagram.*--plugin",
                "-b loads|loads:1: .*--plugin",
                "--override '--plugin copy.jar'|--override: .*--plugin",
                "--transport-option novalue|is not KEY=VALUE"
            })
    void invalidInputIsNamed(String arguments, String pattern) throws IOException {
        writeFile("text.jar", "text");
        writeFile("empty/readme", "");
        writeFile("typo", "line -x datagrm\n");
        writeFile("loads", "line --plugin copy.jar -x datagram\n");
        PluginJar.write(directory.resolve("unlisted.jar"));
        PluginJar.write(directory.resolve("tcp.jar"), PROVIDER + "$NamedTcp");
        PluginJar.write(directory.resolve("copy.jar"), PROVIDER);

        assertThat(startPerftest("--dry-run " + arguments).assertExitCode(2).getStderr())
                .hasLineCount(1)
                .containsPattern(pattern);
    }
}
