package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.report.file.SavedRun;
import perftest.text.Units;

/** The launcher under other shells and JVM options. */
@Tag("packaging")
class LauncherIT extends CommandTestBase {
    private static final String SHORT_TEST = "-l -t tag_lat -w 0 -n 10 --json run.json";

    private List<File> listArchives() {
        return List.of(directory.resolve("cache/perftest").toFile().listFiles((parent, name) -> name.endsWith(".aot")));
    }

    private void assertStartsFromTheArchive() {
        addJvmOptions("-Xlog:class+load:file=classes.log");
        startPerftest("--version").assertExitCode(0);
        assertThat(readFile(directory.resolve("classes.log")))
                .contains("perftest.cli.Main source: shared objects file");
    }

    @Test
    void truncatedArchiveIsRecreatedUnderBusyBox() throws IOException {
        assumeInstalled("busybox");
        startShell("mkdir bin cache && cp \"$(command -v busybox)\" bin && bin/busybox --install -s bin && cp -r '"
                        + CACHE + "/perftest' cache")
                .assertExitCode(0);
        // Debian's BusyBox leaves this applet out.
        startShell("[ -e bin/flock ] || ln -s \"$(command -v flock)\" bin").assertExitCode(0);
        environment.putAll(
                Map.of("XDG_CACHE_HOME", directory + "/cache", "JAVA_HOME", System.getProperty("java.home")));

        startShell(
                        "cd cache/perftest && chmod u+w *.aot && for each in *.aot; do truncate -s 1M $each && : >${each%-*}-1.aot; done")
                .assertExitCode(0);

        assertThat(startCommand("env PATH=" + directory + "/bin sh perftest --version")
                        .assertExitCode(0)
                        .getStderr())
                .isEmpty();

        assertThat(listArchives())
                .filteredOn(archive -> archive.length() > Units.MIB)
                .hasSize(1);
        assertStartsFromTheArchive();
    }

    /** Installs a mock Java whose archive is 8 bytes, and starts the launcher with it on {@code host}. */
    private void startWithMockJava(String host, int javaVersion) {
        Path java = directory.resolve(host + "-" + javaVersion + "/bin/java");
        writeFile(directory.relativize(java).toString(), """
                #!/bin/sh
                for word; do case $word in -XX:AOTCacheOutput=*) echo archive >"${word#*=}" && echo >>trainings ;; esac; done
                """);
        java.toFile().setExecutable(true);
        java.toFile().setLastModified(javaVersion * 1000L);
        environment.put("XDG_CACHE_HOME", directory + "/cache");
        environment.put("JAVA_HOME", java.getParent().getParent().toString());
        startCommand("unshare -ru sh -c 'hostname $0 && exec \"$1\"' " + host + " perftest")
                .assertExitCode(0);
    }

    @Test
    void hostsThatShareTheCacheShareArchivesAndEvictOnlyTheirOwn() {
        assumeTrue(startShell("unshare -ru true").awaitExit() == 0, "this user cannot create a UTS namespace");
        for (int runIndex = 0; runIndex < 2; runIndex++) {
            IntStream.rangeClosed(1, 5).forEach(index -> startWithMockJava("node" + index, index));
        }
        startWithMockJava("node6", 1);

        assertThat(readFile(directory.resolve("trainings"))).hasLineCount(5);
        assertThat(listArchives()).hasSize(5);

        // node1 drops its references to versions 1 and 6. node6 still has one to version 1.
        IntStream.rangeClosed(6, 10).forEach(version -> startWithMockJava("node1", version));

        assertThat(listArchives())
                .extracting(archive -> archive.getName().split("[.-]")[2])
                .containsExactlyInAnyOrder("1", "2", "3", "4", "5", "7", "8", "9", "10");
    }

    @ParameterizedTest
    @CsvSource({"_JAVA_OPTIONS,-XX:+UseG1GC", "JDK_JAVA_OPTIONS,@options"})
    void collectorFromTheEnvironmentIsUsed(String variable, String value) {
        writeFile("options", "-XX:+UseG1GC");
        environment.put(variable, value);

        startPerftest(SHORT_TEST).assertExitCode(0);

        assertThat(SavedRun.read(directory.resolve("run.json")).run().server().get("collectors"))
                .contains("G1");
    }

    @ParameterizedTest
    @CsvSource({"-Xshare:off", "-XX:+UseZGC", "-XX:+UseCompactObjectHeaders", "-Xmx40g"})
    void optionIncompatibleWithTheArchivePrintsNothing(String option) {
        addJvmOptions(option);

        assertThat(startPerftest("--version").assertExitCode(0).getStderr()).isEmpty();
    }
}
