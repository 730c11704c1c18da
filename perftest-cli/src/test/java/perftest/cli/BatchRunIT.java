package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;

/** Plans, tables, result files and exit codes, with both ends in the test JVM. */
class BatchRunIT extends CommandTestBase {
    private static final String SHORT_TEST = "-w 0 -n 200 -E sleep ";

    @Test
    void warmUpTestAppearsInNeitherTheBannerNorTheCounts() {
        Invocation server = startInProcessServer("");

        startInProcessClient(server.awaitPort(), "-t tag_bw -s 3M -n 7 -E sleep --json ./run.json")
                .assertExitCode(0);

        assertThat(readResults("run.json"))
                .singleElement()
                .satisfies(result -> assertThat(result.columns())
                        .containsEntry(Column.RECEIVED, 7L)
                        .containsKeys(Column.CLIENT_JIT_MS, Column.SERVER_JIT_MS));
        assertThat(server.assertExitCode(0).getStderr())
                .containsOnlyOnce("Message size:")
                .contains("Message size: 3145728");
    }

    @Test
    void defaultSuiteFollowsUcxTls() {
        environment.put("UCX_TLS", "sm,self");

        startInProcessPair(SHORT_TEST + "--json ./run.json").assertExitCode(0);
        assertThat(readResults("run.json"))
                .hasSize(6)
                .allMatch(result -> result.text(Column.TRANSPORT).equals("shm"));
        environment.put("UCX_TLS", "rc");
        assertThat(startInProcessPair(SHORT_TEST + " -t tag_lat")
                        .assertExitCode(1)
                        .getStderr())
                .contains("skipped: UCX_TLS=rc allows none");
    }

    @Test
    void windowedRequestIsLabelledOverheadAndStopsWithinItsWindow() {
        Invocation run = startInProcessPair("-t get -s 1M -O 10000 --duration 100ms --json ./run.json")
                .assertExitCode(0);

        assertThat(run.getStdout()).contains("overhead (usec)");
        assertThat(readResults("run.json").getFirst().number(Column.ITERATIONS)).isLessThan(10_000);
    }

    @Test
    void ucxOptionsRunOrAreSkippedWithAReason() {
        writeFile("ucx", """
                modes   -t tag_bw -epeer -O 0 -W 0 -T 1:4 -l -L warp -F 4 -Y random:3
                pieces  -t ucp_put_lat -D iov,iov -s 1024,0,1024,0 -i 2048 -V
                gpu     -a cuda:0
                daemon  -t ucp_am_bw -g 10.0.0.1:1338 --daemon-remote=10.0.0.2
                """);

        Invocation run = startInProcessPair(SHORT_TEST + "-P 0 -b ./ucx --json ./run.json")
                .assertExitCode(0);

        assertThat(readResults("run.json"))
                .extracting(Result::status)
                .containsExactly(Status.OK, Status.OK, Status.SKIPPED, Status.SKIPPED);
        assertThat(readResults("run.json").getFirst().columns())
                .containsEntry(Column.WINDOW, 32L)
                .containsEntry(Column.THREADS, 1L);
        assertThat(run.getStderr())
                .contains("gpu: skipped: -a is not supported", "daemon: skipped: -g is not supported");
        assertThat(startInProcess("lid:7 -K mlx5_0:1 -t tag_lat")
                        .assertExitCode(1)
                        .getStderr())
                .contains("skipped: -K is not supported");
    }

    @Test
    void batchContinuesAfterAFailedTest() {
        writeFile("mixed", "bad --congestion nonesuch\ngpu -m cuda\ngood\n");
        Invocation run = startInProcessPair(SHORT_TEST + "-b ./mixed -f").assertExitCode(1);

        assertThat(run.getStdout())
                .containsPattern("bad +FAILED: .*nonesuch")
                .containsPattern("good +200 ")
                .doesNotContain("gpu");
        assertThat(run.getStderr()).contains("gpu: skipped:");
        assertThat(startInProcessPair(SHORT_TEST + "-t tag_lat -m cuda")
                        .assertExitCode(1)
                        .getStderr())
                .contains("no test could run");
    }

    @Test
    void missedBoundExitsThree() {
        startInProcessPair(SHORT_TEST + "-t tag_lat --require 'p99_us>0' --require 'lost==0'")
                .assertExitCode(0);

        assertThat(startInProcessPair(SHORT_TEST + "-t tag_lat --require 'reordered<1'")
                        .assertExitCode(3)
                        .getStderr())
                .contains("was not measured");
    }

    @Test
    void jvmOptionIsSkippedForAnExternalServer() {
        writeFile("jvms", "fresh --jvm=-Xint\nplain\n");

        assertThat(startInProcessPair("-n 10 -w 0 -b ./jvms").assertExitCode(0).getStderr())
                .contains("fresh: skipped: --jvm needs -l or --ssh");
    }

    @Test
    void tableShowsTrialsAndCounters() {
        Invocation run = startInProcessPair(
                        SHORT_TEST
                                + "-t tag_lat --counters --trials auto --steady-time 1ms --steady-trial-time 5ms --steady-target 100")
                .assertExitCode(0);

        assertThat(run.getStdout())
                .containsPattern("5 trials: [\\d.]+ ± [\\d.]+ us")
                .containsPattern("server per message: .*cpu_ns [1-9]");
        assertThat(run.getStderr()).containsPattern("trial 10: .*MAD .*threshold 100.00%: steady");
    }

    @Test
    void savedRunsAreReportedAndCompared() {
        environment.put("PERFTEST_TOKEN", "hunter2");
        startInProcessPair(SHORT_TEST + "-b types --trials 3 --json ./old.json --csv ./first.csv")
                .assertExitCode(0);
        startInProcessPair(SHORT_TEST + "-t tag_lat --json ./new.json").assertExitCode(0);
        startInProcess("report ./old.json --csv ./again.csv").assertExitCode(0);

        assertThat(directory.resolve("again.csv")).hasSameTextualContentAs(directory.resolve("first.csv"));
        assertThat(readFile(directory.resolve("old.json")))
                .contains("\"client_congestion\"", "\"kernel\"")
                .doesNotContain("hunter2");
        assertThat(startInProcess("report ./old.json").assertExitCode(0).getStdout())
                .containsPattern("\nbw +600 ");
        assertThat(startInProcess("compare ./old.json ./old.json --fail-above 0%")
                        .assertExitCode(0)
                        .getStdout())
                .contains("same");
        assertThat(startInProcess("compare ./old.json ./new.json --fail-above 10%")
                        .assertExitCode(3)
                        .getStderr())
                .contains("not measured");
        assertThat(startInProcess(
                                "compare --baseline ./old.json ./old.json --require 'bw:sent<1' --junit ./gate.xml --markdown -")
                        .assertExitCode(3)
                        .getStdout())
                .startsWith("### perftest: 0 passed, 1 failed");
        assertThat(readFile(directory.resolve("gate.xml"))).contains("<failure message=\"sent&lt;1 is missed");
        assertThat(startInProcess("report ./old.json --html ./old.json")
                        .assertExitCode(2)
                        .getStderr())
                .contains("is an input");
    }

    @Test
    void failOnInconclusiveSetsTheExitCode() {
        startInProcessPair(SHORT_TEST + "-t tag_lat --json ./run.json").assertExitCode(0);
        String run = readFile(directory.resolve("run.json"));
        for (int meanUs : List.of(8, 12, 13)) {
            writeFile(meanUs + ".json", run.replaceAll("\"mean_us\":[^,]+", "\"mean_us\":" + meanUs));
        }
        String command = "compare --baseline ./8.json ./12.json ./13.json --fail-above 10%";

        assertThat(startInProcess(command).assertExitCode(0).getStdout()).contains("0 failed, 1 inconclusive");
        startInProcess(command + " --fail-on-inconclusive").assertExitCode(3);
    }

    @Test
    void outputContainsNoControlCharacter() {
        writeFile(
                "na\033me",
                "ok\033[2J\u009b\u202e\u2066 -t tag_lat\nbad\033]0;x\007 --congestion nonesuch\nskip\033c -x rc_\033c\n");
        int port = startInProcessServer("--keep").awaitPort();
        List<Invocation> runs = new ArrayList<>();
        for (String output : List.of("", "-v", "--csv -", "--json -", "--hlog -", "-X --json ./run.json")) {
            runs.add(startInProcessClient(port, SHORT_TEST + "-b './na\033me' " + output)
                    .assertExitCode(1));
        }
        writeFile(
                "run.json",
                readFile(directory.resolve("run.json"))
                        .replace("nonesuch", "\\u001b[2J")
                        .replace("\"off\"", "\"\\u001bc\""));
        for (String command : List.of("report -X", "report --csv -", "report --json -", "compare ./run.json")) {
            runs.add(startInProcess(command + " ./run.json").assertExitCode(0));
        }

        assertThat(runs)
                .allSatisfy(run ->
                        assertThat(run.getOutput()).contains("ok").doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]"));
    }

    @Test
    void eachFlowHasItsTrialsAndItsRowInEveryOutput() {
        Invocation run = startInProcessPair(ThreeFlows.OPTIONS + " -w 0 -n 50 --csv ./run.csv --json ./run.json -f")
                .assertExitCode(0);

        ThreeFlows.assertResults(readResults("run.json"));
        assertThat(run.getStdout()).contains("tag_lat/forward", "tag_lat/reverse", "tag_lat/load");
        assertThat(readFile(directory.resolve("run.csv")))
                .contains(",direction,reply_size,client_host,server_host", ",reverse,1024,");
    }

    @Test
    void clientRetriesUntilALateServerListens() {
        int port = findFreePort();
        Invocation client = startInProcessClient(port, "-t tag_lat -n 1 -w 0 --timeout 60")
                .awaitOutput("refuses the connection; retrying for 60s");

        Invocation server = startInProcess("--bind 127.0.0.1 -t tag_bw -p " + port);

        client.assertExitCode(0);
        assertThat(server.assertExitCode(0).getStderr()).contains("ignores test options");
    }

    @Test
    void differentShmDirectoriesSkipShmAndUds() {
        writeFile("other/file", "");
        Invocation client = startInProcessClient(
                        startInProcessServer("--shm-dir ./other").awaitPort(),
                        SHORT_TEST + "--sweep transport=shm,uds,tcp")
                .assertExitCode(0);

        assertThat(client.getStderr())
                .contains("shm: skipped: the ends share no memory", "uds: skipped: the ends share no directory");
        assertThat(directory.resolve("other").toFile().list()).containsExactly("file");
    }

    @Test
    void wildcardServerIsReachableAtASecondaryAddress() {
        environment.put("PERFTEST_TOKEN", "secret");
        int port = startInProcess("-p 0").awaitPort();

        startInProcess("127.0.0.2 -p " + port + " " + SHORT_TEST + "--sweep transport=tcp,udp --json ./run.json")
                .assertExitCode(0);

        assertThat(readResults("run.json")).extracting(Result::status).containsExactly(Status.OK, Status.OK);
    }

    @Test
    void portInUsePrintsOneLine() {
        int port = startInProcessServer("").awaitPort();

        assertThat(startInProcess("--bind 127.0.0.1 -p " + port)
                        .assertExitCode(1)
                        .getStderr())
                .hasLineCount(1)
                .contains("port " + port, "in use");
    }
}
