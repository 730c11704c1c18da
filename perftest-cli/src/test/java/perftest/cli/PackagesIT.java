package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive, the Debian package and the documented uses of their files. */
@Tag("packaging")
class PackagesIT extends CommandTestBase {
    private static final Path TARGET = PROJECT.resolve("perftest-cli/target");
    private static final String README_SWEEP =
            " -l -b batch/transports -b batch/types -b batch/sizes -n 20 -w 0 -fv -E sleep";

    /** This JVM, and every other one of version 25 or later that Debian's layout holds. */
    private static Set<Path> findJavaHomes() throws IOException {
        Set<Path> homes =
                new TreeSet<>(List.of(Path.of(System.getProperty("java.home")).toRealPath()));
        for (File home : Objects.requireNonNullElse(new File("/usr/lib/jvm").listFiles(), new File[0])) {
            if (Pattern.compile("JAVA_VERSION=\"(2[5-9]|[3-9]\\d)")
                    .matcher(readFile(home.toPath().resolve("release")))
                    .find()) {
                homes.add(home.toPath().toRealPath());
            }
        }
        return homes;
    }

    @ParameterizedTest
    @CsvSource({
        "tar -xzf $TARGET/perftest-*.tar.gz -C,perftest-*/perftest",
        "dpkg-deb -x $TARGET/*.deb,usr/bin/perftest"
    })
    void packageRunsFromAnyDirectoryAsAnyUserOnEveryJava(String unpack, String launcher) throws IOException {
        assumeInstalled(unpack.split(" ")[0]);
        environment.put("TARGET", TARGET.toString());
        startShell("chmod 755 . && mkdir 'my tools' && mkdir -m 777 cache && " + unpack
                        + " 'my tools' && ln -s 'my tools'/" + launcher + " link")
                .assertExitCode(0);

        for (Path home : findJavaHomes()) {
            environment.put("JAVA_HOME", home.toString());
            // One of the runs makes its class archive, and the others are of a user with no home.
            boolean hasHome = unpack.startsWith("dpkg")
                    && directory.resolve("cache").toFile().list().length == 0;
            environment.put("XDG_CACHE_HOME", hasHome ? directory + "/cache" : "/nonexistent");
            TestProcess run = startCommand((isRoot() ? "setpriv --reuid 65534 --regid 65534 --clear-groups " : "")
                            + "./link" + README_SWEEP)
                    .assertExitCode(0);

            assertThat(run.getStdout()).hasLineCount(33);
            assertThat(run.getStderr().lines()).allMatch(line -> line.startsWith("perftest: "));
            assertThat(run.getStderr()).contains("socket path direct");
        }
    }

    @Test
    void noLibraryPrintsOnAnyJava() throws IOException {
        writeFile("paths", "a --io epoll\nb --io nio -x udp\nc -x shm -E sleep --counters --trials 3\nd -x opencl\n");
        for (Path home : findJavaHomes()) {
            environment.put("JAVA_HOME", home.toString());

            assertThat(startPerftest("-l -n 20 -w 0 -b paths --html a --json b --csv c --hlog d")
                            .assertExitCode(0)
                            .getStderr()
                            .lines())
                    .allMatch(line -> line.startsWith("perftest: "));
        }
    }

    @Test
    void completionOffersOptionsAndTests() {
        String completionScript = "source '" + DISTRIBUTION
                + "/completion/perftest'; COMP_WORDS=(perftest %s); COMP_CWORD=2; _perftest \"$0\"; echo ${COMPREPLY[*]}";

        assertThat(startShell(completionScript.formatted("-t tag_s"))
                        .assertExitCode(0)
                        .getStdout())
                .isEqualTo("tag_sync_lat tag_sync_bw\n");
        assertThat(startShell(completionScript.formatted("-l --sw"))
                        .assertExitCode(0)
                        .getStdout())
                .isEqualTo("--sweep\n");
        assertThat(startShell(completionScript.formatted("compare --f"))
                        .assertExitCode(0)
                        .getStdout())
                .isEqualTo("--fail-above --fail-on-inconclusive\n");
    }

    @Test
    void runtimeJarLacksTheBuildTools() throws IOException {
        try (ZipFile jar =
                new ZipFile(DISTRIBUTION.resolve("lib/perftest-cli.jar").toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName))
                    .contains("perftest/cli/Main.class")
                    .noneMatch(name -> name.matches(".*(packaging|PackageFiles|ManPage|lwjgl-LICENSE).*"));
        }
    }

    @Test
    void documentedCommandReadsAHistogramLog() {
        writeFile("types", "lat -t tag_lat\nbw -t tag_bw\n");
        startInProcessPair("-w 0 -n 77 -b ./types --hlog ./run.hlog").assertExitCode(0);
        String command = readFile(PROJECT.resolve("docs/result-files.md"))
                .lines()
                .filter(line -> line.startsWith("java "))
                .findFirst()
                .orElseThrow();

        assertThat(startShell("ln -s '" + DISTRIBUTION + "/lib' . && " + command)
                        .assertExitCode(0)
                        .getStdout())
                .containsPattern("Total count += +77]");
    }

    @Test
    void lintianReportsOnlyTheMissingCopyrightFile() {
        assumeInstalled("lintian");

        assertThat(startShell("lintian '" + TARGET + "'/*.deb; true")
                        .assertExitCode(0)
                        .getStdout()
                        .lines())
                .noneMatch(line -> line.matches(".*(manual-page|groff).*"))
                .filteredOn(line -> line.startsWith("E: "))
                .containsExactly("E: java-perftest: no-copyright-file");
    }

    @Test
    void noticesNameEveryLibraryAndTheManualEveryOption() {
        String notices = readFile(DISTRIBUTION.resolve("THIRD-PARTY.txt"));
        String manual = readFile(DISTRIBUTION.resolve("perftest.1")).replace("\\-", "-");

        assertThat(DISTRIBUTION.resolve("lib").toFile().list((parent, name) -> name.matches("(?!perftest).*jar")))
                .hasSizeGreaterThan(20)
                .allSatisfy(jar -> assertThat(notices).contains(":" + jar.replaceFirst("-\\d.*", "") + ":"));
        assertThat(notices)
                .contains("Apache License", "Lightweight Java Game Library", "Apache ECharts", "Gil Tene")
                .doesNotContain(PROJECT.toString());
        for (String command : List.of("", "check", "devices", "report", "compare", "publish")) {
            assertThat(Pattern.compile("--[a-z][a-z0-9-]+")
                            .matcher(startInProcess(command + " --help all")
                                    .assertExitCode(0)
                                    .getStdout())
                            .results())
                    .isNotEmpty()
                    .allSatisfy(name -> assertThat(manual).contains(name.group()));
        }
    }
}
