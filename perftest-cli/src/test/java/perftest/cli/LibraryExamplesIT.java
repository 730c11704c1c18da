package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.JUnitException;
import org.opentest4j.AssertionFailedError;
import perftest.platform.MachineInfo;

/** Compiles and runs each example of {@code docs/library.md}, with the command or the flags that the page gives. */
@Tag("packaging")
class LibraryExamplesIT extends CommandTestBase {
    private static final String PAGE = readFile(PROJECT.resolve("docs/library.md"));

    private static List<String> listCodeBlocks(String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(PAGE)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String findCodeBlock(String language, String text) {
        return listCodeBlocks(language).stream()
                .filter(block -> block.contains(text))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> listSurefireFlags() {
        return findCodeBlock("xml", "argLine")
                .split("</?argLine>")[1]
                .strip()
                .lines()
                .map(String::strip)
                .toList();
    }

    private TestProcess startInInstallation(String command) {
        environment.put("PATH", System.getProperty("java.home") + "/bin:" + System.getenv("PATH"));
        return startShell("ln -s '" + DISTRIBUTION + "'/{lib,batch} . && " + command);
    }

    @Test
    void pageHasThreeExamplesTheCurrentVersionAndTheFlagsOfJvmOptions() {
        assertThat(listCodeBlocks("java")).hasSize(3);
        assertThat(findCodeBlock("xml", "perftest-core"))
                .contains("<version>" + MachineInfo.getVersion() + "</version>");
        assertThat(readFile(DISTRIBUTION.resolve("lib/jvm-options")).lines().filter(line -> line.matches("-[-D].*")))
                .containsExactlyInAnyOrderElementsOf(listSurefireFlags());
    }

    @Test
    void batchExampleWritesItsReports() {
        writeFile("RunBatch.java", findCodeBlock("java", "addBatchFile"));

        TestProcess run =
                startInInstallation(findCodeBlock("sh", "RunBatch.java")).assertExitCode(0);

        assertThat(run.getStdout()).contains("/1024").containsPattern("\nOK: \\d+ results\n$");
        assertThat(run.getStderr()).isEmpty();
        assertThat(directory.resolve("run.html")).isNotEmptyFile();
    }

    @Test
    void junitExamplePassesWithTheSurefireFlags() {
        writeFile("LatencyTest.java", findCodeBlock("java", "class LatencyTest"));
        writeFile("Main.java", "void main() { new LatencyTest().medianLatencyIsUnder50Ms(); }");
        String junitJars = Stream.of(Test.class, JUnitException.class, AssertionFailedError.class)
                .map(type ->
                        type.getProtectionDomain().getCodeSource().getLocation().getPath())
                .collect(Collectors.joining(":"));

        startInInstallation(
                        "java " + String.join(" ", listSurefireFlags()) + " -cp 'lib/*:" + junitJars + "' Main.java")
                .assertExitCode(0);
    }

    @Test
    void clientExampleRuns() {
        writeFile("Example.java", findCodeBlock("java", "class Example"));

        assertThat(startInInstallation(findCodeBlock("sh", "Example.java"))
                        .assertExitCode(0)
                        .getStdout())
                .matches("ok: 10000 round trips, median [\\d.]+ us\n");
    }

    @Test
    void pipelineRunsWithOnlyTheRequiredJvmOptions() {
        writeFile("Example.java", findCodeBlock("java", "class Example").replace("-n 10k", "-n 10 -w 0 --io epoll"));
        String flags = listSurefireFlags().stream()
                .filter(flag -> flag.startsWith("--add-opens"))
                .collect(Collectors.joining(" "));

        assertThat(startInInstallation("java -XX:TieredStopAtLevel=1 " + flags + " -cp 'lib/*' Example.java")
                        .assertExitCode(0)
                        .getStdout())
                .startsWith("ok: 10 round trips");
    }
}
