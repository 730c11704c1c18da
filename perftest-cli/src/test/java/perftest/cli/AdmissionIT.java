package perftest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import perftest.control.ControlMessage;
import perftest.control.Preamble;
import perftest.result.Status;
import perftest.spec.Column;

/** Which clients and tests a server admits: tokens, limits and concurrent clients. */
class AdmissionIT extends CommandTestBase {
    private static final String ONE_TEST = "-t tag_lat -w 0 -n 10 -E sleep ";

    private static final String PACED_STREAM =
            "-t tag_bw --bitrate 6M --reverse -E sleep -w 0 -n 0 --duration 10m --interval 50ms";

    @Test
    void tokenIsRequiredNeverSentAndCannotBeReplayed() {
        writeFile("token", "\uFEFFopen sesame\r\n");
        Invocation server = startInProcessServer("--keep --token-file ./token");
        Relay relay = startRelay(server);
        List<Object> capturedMessages = new CopyOnWriteArrayList<>();
        relay.messageMapper = message -> capturedMessages.add(message) ? message : null;

        assertThat(startInProcessClient(relay.getPort(), ONE_TEST)
                        .assertExitCode(1)
                        .getStderr())
                .contains("token");
        environment.put("PERFTEST_TOKEN", "open sesamE");
        startInProcessClient(relay.getPort(), ONE_TEST).assertExitCode(1);
        environment.put("PERFTEST_TOKEN", "open sesame");
        startInProcessClient(relay.getPort(), ONE_TEST).assertExitCode(0);
        assertThat(capturedMessages.toString()).doesNotContain("sesam");

        Object capturedResponse = capturedMessages.stream()
                .filter(message -> message instanceof ControlMessage.Response)
                .reduce((first, last) -> last)
                .orElseThrow();
        relay.messageMapper = message -> message instanceof ControlMessage.Response ? capturedResponse : message;
        startInProcessClient(relay.getPort(), ONE_TEST).assertExitCode(1);
    }

    @Test
    void testExceedingALimitIsRefusedWithTheLimitsName() {
        writeFile(
                "tests",
                "size -s 1025\nsocket --rcvbuf 2K\nstride -s 8:3 -i 1K\nthreads -T 3\nlong --duration 61\ntrials --trials 99 --duration 1\nendless -n 0\nfine -n 1\n");
        startInProcessClient(
                        startInProcessServer("--max-size 1K --max-threads 2 --max-duration 1m")
                                .awaitPort(),
                        "-w 0 -b ./tests --json ./run.json")
                .assertExitCode(1);

        assertThat(readResults("run.json"))
                .extracting(result -> result.text(Column.REASON).replaceAll(".* exceeds? |;.*", ""))
                .containsExactly(
                        "--max-size 1024",
                        "--max-size 1024",
                        "--max-size 1024",
                        "--max-threads 2",
                        "--max-duration 60s",
                        "--max-duration 60s",
                        "--max-duration 60s",
                        "");
    }

    @Test
    void serverRefusesToSendPastMaxBitrate() {
        writeFile("tests", """
    within --reverse --bitrate 5M
    forward --bitrate 50M
    ping -t tag_lat
    past --reverse --bitrate 5.1M
    unpaced --reverse
    get -t get_bw
    reply -t tag_lat --reply-size 1M
    load --reverse --bitrate 3M --load '-t tag_bw --reverse --bitrate 3M'
    """);

        startInProcessClient(
                        startInProcessServer("--max-bitrate 5M").awaitPort(),
                        "-t tag_bw -n 5 -w 0 -b ./tests --json ./run.json")
                .assertExitCode(1);

        assertThat(readResults("run.json"))
                .extracting(result -> result.text(Column.REASON).contains("exceeds --max-bitrate 5 Mbit/s"))
                .containsExactly(false, false, false, true, true, true, true, true);
        assertThat(readResults("run.json").subList(0, 3)).allMatch(result -> result.status() == Status.OK);
    }

    @Test
    void serverRefusesConnectionsPastMaxConnections() {
        assertThat(startInProcessClient(
                                startInProcessServer("--max-connections 8").awaitPort(), "-t tag_lat --connections 9")
                        .assertExitCode(1)
                        .getStdout())
                .contains("exceed --max-connections 8");
    }

    @Test
    void portScansDoNotConsumeASingleClientServer() throws IOException {
        Invocation server = startInProcessServer("");
        closeAfterTest(new Socket("127.0.0.1", server.awaitPort()));
        closeAfterTest(new Socket("127.0.0.1", server.awaitPort()))
                .getOutputStream()
                .write(Preamble.encodeControl().array());
        closeAfterTest(new Socket("127.0.0.1", server.awaitPort()))
                .getOutputStream()
                .write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        for (int probe = 0; probe < 100; probe++) {
            new Socket("127.0.0.1", server.awaitPort()).close();
        }

        startInProcessClient(server.awaitPort(), ONE_TEST).assertExitCode(0);
        assertThat(server.assertExitCode(0).getStderr().lines().filter(line -> line.startsWith("perftest:")))
                .hasSize(3);
    }

    @Test
    void singleClientServerRefusesASecondClient() {
        int port = startInProcessServer("").awaitPort();
        InProcessCommand first = startInProcessClient(port, PACED_STREAM).awaitProgressRow();

        assertThat(startInProcessClient(port, ONE_TEST).assertExitCode(1).getStderr())
                .contains("busy");

        first.sendInterrupt();
        assertThat(first.assertExitCode(130).getStdout()).contains("Final:");
    }

    @Test
    void clientsOverlapUpToMaxClientsAndGetAWarning() {
        int port =
                startInProcessServer("--keep --max-clients 2 --max-bitrate 10M").awaitPort();
        assertThat(startInProcessClient(port, ONE_TEST).assertExitCode(0).getStderr())
                .doesNotContain("overlapped");
        InProcessCommand first = startInProcessClient(port, PACED_STREAM).awaitProgressRow();

        assertThat(startInProcessClient(port, ONE_TEST + "--sweep transport=tcp,udp,shm --rcvbuf 64K --json ./run.json")
                        .assertExitCode(0)
                        .getStderr())
                .doesNotContain("waiting");
        assertThat(readResults("run.json"))
                .filteredOn(result -> result.status() == Status.OK)
                .hasSizeGreaterThan(1)
                .allMatch(result -> result.text(Column.NOTES).contains("overlapped another client's"));
        assertThat(startInProcessClient(port, PACED_STREAM).assertExitCode(1).getOutput())
                .contains("exceeds --max-bitrate 10 Mbit/s, of which other clients use 6 Mbit/s");
        startInProcessClient(port, PACED_STREAM + " --bitrate 1M").awaitProgressRow();
        InProcessCommand third = startInProcessClient(port, ONE_TEST);
        third.awaitOutput("waiting in its queue");
        first.sendInterrupt();

        assertThat(first.assertExitCode(130).getStderr()).contains("overlapped");
        third.assertExitCode(0);
    }

    @Test
    void connectTestLeavesThePortOpenToOtherClients() throws IOException {
        int port = startInProcessServer("--keep --max-clients 2").awaitPort();
        InProcessCommand first = startInProcessClient(
                        port, "-t connect_lat -w 0 -E sleep --rate 200 --duration 10m --interval 50ms")
                .awaitProgressRow();
        try (Socket idle = new Socket("127.0.0.1", port);
                Socket foreign = new Socket("127.0.0.1", port)) {
            idle.getOutputStream().write('p');
            foreign.getOutputStream().write("GET / HTTP/1.1\r\nHost: perftest\r\n\r\n".getBytes(UTF_8));

            startInProcessClient(port, "-w 0 -n 20 -E sleep --sweep test=tag_lat,connect_lat")
                    .assertExitCode(0);
            assertThat(startInProcessClient(port, ONE_TEST + "--rcvbuf 64K")
                            .assertExitCode(0)
                            .getStderr())
                    .contains("only after TCP's handshake");
        }
        first.sendInterrupt();
        assertThat(first.assertExitCode(130).getStdout()).contains("Final:").doesNotContain("FAILED");
    }
}
