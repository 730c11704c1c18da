package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.waitUntil;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.report.file.SavedRun;
import perftest.spec.Column;
import perftest.text.Units;

/** Terminals, locales, pipes that are not read, and full disks. */
@Tag("system")
class OutputIT extends CommandTestBase {
    private static final String SHORT_TEST = " -w 0 -n 1 -E sleep ";
    private static final int NEARLY_FULL_PIPE_BYTES = 60_000;

    /** Holds a named pipe open for reading. */
    private FileInputStream openFifo(String name) throws IOException {
        startCommand("mkfifo " + name).assertExitCode(0);
        return new FileInputStream(
                closeAfterTest(new RandomAccessFile(directory.resolve(name).toFile(), "rw"))
                        .getFD());
    }

    private static boolean isFull(FileInputStream pipe) {
        try {
            return pipe.available() > NEARLY_FULL_PIPE_BYTES;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void serverWithAnUnreadLogContinuesAndCountsDroppedMessages() throws IOException {
        FileInputStream log = openFifo("log");
        int port = findFreePort();
        TestProcess server = startShell("exec \"$0\" --keep --bind 127.0.0.1 -p " + port + " 2>log");

        // The server logs why each is skipped, with the whole name.
        writeFile("long", ("t -d " + "x".repeat(50_000) + "\n").repeat(30));
        startInProcessClient(port, "--timeout 60 -b ./long").assertExitCode(1);
        startInProcessClient(port, SHORT_TEST + "--sweep size=1..3+1").assertExitCode(0);

        TestProcess reader = startCommand("cat log");
        waitUntil("the log", () -> reader.getStdout().lines().count() > 20);
        server.sendSignal("TERM");
        reader.awaitOutput("messages were dropped, because standard error");
        server.assertExitCode(143);
        log.close();
    }

    @Test
    void unreadStdoutNeitherFillsTheHeapNorLosesTheResultFile() throws IOException {
        addJvmOptions("-Xmx32m");
        FileInputStream table = openFifo("table");
        TestProcess run =
                startShell("exec \"$0\" -l -t tag_lat -w 0 -n 0 -E sleep --interval 1ms --json run.json >table");

        waitUntil("the pipe to fill", () -> isFull(table) || !run.isAlive());
        // A histogram kept for each interval would fill that heap many times over.
        LockSupport.parkNanos(2 * Units.SECOND_NS);
        run.sendSignal("INT");

        assertThat(run.assertExitCode(130).getStderr())
                .contains("cannot write standard output: the reader has stalled");
        assertThat(readResults("run.json").getFirst().number(Column.ELAPSED_S)).isGreaterThan(2);
    }

    @Test
    void lateReaderReceivesEveryResult() throws IOException {
        writeFile("many", ("x".repeat(2000) + "\n").repeat(60));
        openFifo("table");
        TestProcess run = startShell("exec \"$0\" -l -x shm -b many -v --csv run.csv" + SHORT_TEST + ">table");

        waitUntil(
                "the whole result file",
                () -> readFile(directory.resolve("run.csv")).lines().count() == 61 || !run.isAlive());

        assertThat(startCommand("head -n 61 table").assertExitCode(0).getStdout())
                .hasLineCount(61);
        run.assertExitCode(0);
    }

    @Test
    void fullDiskEndsTheRunWithEarlierRowsIntact() {
        writeFile("many", "t\n".repeat(100));

        assertThat(startShell(
                                "perftest --version; ulimit -f 200; trap '' XFSZ; perftest -l -x shm -w 0 -n 1 --trials 20 -b many --json run.json 2>&1 | tail -1")
                        .assertExitCode(1)
                        .getStdout())
                .contains("cannot write run.json: File too large");
        assertThat(SavedRun.read(directory.resolve("run.json")).truncated()).isFalse();
        assertThat(readResults("run.json")).hasSizeBetween(1, 99);
    }

    @ParameterizedTest
    @CsvSource({"--html,0", "--json,1"})
    void existingFileSurvivesAFailedWrite(String option, int partialFiles) {
        writeFile("many", "t\n".repeat(100));

        TestProcess run = startShellInMountNamespace(
                "mkdir small; mount -t tmpfs -o size=64k none small; echo original >small/old;"
                        + "perftest -l -x shm -b many" + SHORT_TEST + option
                        + " small/old >/dev/null || cp -r small copy; exit 0");

        assertThat(run.assertExitCode(0).getStderr()).contains("cannot write small/old: No space left on device");
        assertThat(directory.resolve("copy/old")).hasContent("original");
        assertThat(directory.resolve("copy").toFile().list((parent, name) -> !name.equals("old")))
                .hasSize(partialFiles)
                .allSatisfy(name -> assertThat(readResults("copy/" + name)).isNotEmpty())
                .allSatisfy(name -> assertThat(run.getStderr()).contains(name));
    }

    @Test
    void terminalShowsTheRemainingTime() {
        assumeInstalled("script");
        environment.put("TERM", "xterm");
        String run = "'" + PERFTEST + "' -l" + SHORT_TEST + "-b types >table";

        assertThat(startProcess(List.of("script", "-qec", run, "/dev/null"))
                        .assertExitCode(0)
                        .getStdout())
                .containsPattern("\\[2/2] about \\d+ s left, bw");
        assertThat(readFile(directory.resolve("table"))).contains("Final:").doesNotContain("\033");
    }

    @ParameterizedTest
    @CsvSource({"100,true", "108,false", "0,false"})
    void briefTableIsTheDefaultOnlyOnANarrowTerminal(int columns, boolean brief) {
        assumeInstalled("script");

        String out = startProcess(List.of(
                        "script",
                        "-qec",
                        "stty cols " + columns + "; '" + PERFTEST + "' -l -t tag_lat -n 10 -w 0",
                        "/dev/null"))
                .assertExitCode(0)
                .getStdout();

        assertThat(out.contains("s one way")).as(out).isEqualTo(brief);
        assertThat(out.contains("# iterations")).isEqualTo(!brief);
    }

    @ParameterizedTest
    @ValueSource(strings = {"de -Duser.country=DE", "tr -Duser.country=TR", "ar -Duser.country=EG"})
    void localeDoesNotChangeInputOrOutput(String locale) {
        addJvmOptions("-Duser.language=" + locale);
        environment.put("LC_ALL", "C");
        writeFile("names", "café -t PUT_LAT --io NIO -s 1KIB -R 99.5\n");

        assertThat(startPerftest("-l -w 0 -n 200 -b names -fv --hlog log")
                        .assertExitCode(0)
                        .getStdout())
                .matches("names,iterations,99.5_percentile_lat,.*\ncafé,200(,[0-9]+\\.[0-9]+){5},[0-9]+,[0-9]+\n");
        assertThat(readFile(directory.resolve("log"))).containsPattern("\nTag=café,0.000,[0-9]+\\.[0-9]{3},");
    }
}
