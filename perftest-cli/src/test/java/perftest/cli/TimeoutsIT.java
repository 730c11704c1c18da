package perftest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static perftest.cli.Waits.waitUntil;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.measure.Clock;
import perftest.measure.ManualClock;
import perftest.platform.jvm.DaemonThreads;
import perftest.session.SessionMessage;
import perftest.text.Units;

/** Every timeout of a session, on a manual clock. The end that waits terminates by itself and names the cause. */
class TimeoutsIT extends CommandTestBase {
    private static final String TIMEOUT = " --timeout 1s ";
    private static final long TIMEOUT_NS = Units.SECOND_NS;
    private static final long HEARTBEAT_NS = TIMEOUT_NS / 10;
    private static final String ONE_TEST = " -t tag_lat -w 0 -n 10 -E sleep ";
    private static final String UNBOUNDED = " -w 0 -E sleep --duration 30m --interval 20ms ";

    private final ManualClock clock = useManualClock();

    /** The client's Done or the server's Failed. */
    private static boolean hasTestEnded(Relay relay) {
        return relay.hasSeen(SessionMessage.Done.class) || relay.hasSeen(SessionMessage.Failed.class);
    }

    @ParameterizedTest
    @CsvSource({
        "Challenge,hello,1",
        "Accepted,hello,1",
        "Welcome,hello,1",
        "TestRequest,set-up,1",
        "Ready,set-up,1",
        "Done,the exchange of results,1",
        "Bye,Final:,0"
    })
    void silenceInAnyPhaseEndsTheSessionOnBothEnds(String firstDropped, String expectedText, int exitCode) {
        InProcessCommand server = startInProcessServer("--keep" + TIMEOUT);
        Relay relay = startRelay(server);
        relay.messageMapper = message -> {
            if (message.getClass().getSimpleName().equals(firstDropped)) {
                relay.dropsAll = true;
            }
            return message;
        };
        Invocation client = startInProcessClient(relay.getPort(), ONE_TEST + TIMEOUT);
        waitUntil("the first dropped message", () -> relay.dropsAll);

        clock.advanceUntil(TIMEOUT_NS, () -> client.hasExited() && server.countThreads("perftest-session") == 0);

        assertThat(client.assertExitCode(exitCode).getOutput()).contains(expectedText);
        startInProcessClient(server.awaitPort(), ONE_TEST).assertExitCode(0);
    }

    @Test
    void silenceDuringTheRunFailsBothEnds() {
        Invocation server = startInProcessServer(TIMEOUT);
        Relay relay = startRelay(server);
        Invocation client = startInProcessClient(relay.getPort(), TIMEOUT + UNBOUNDED + "-t tag_lat")
                .awaitProgressRow();

        relay.dropsAll = true;
        clock.advanceUntil(TIMEOUT_NS, () -> client.hasExited() && server.hasExited());

        assertThat(client.assertExitCode(1).getStdout()).contains("was silent for 1s during the run");
        server.assertExitCode(1);
    }

    @Test
    void serverStopsItsDatagramStreamWhenTheClientIsSilent() {
        InProcessCommand server = startInProcessServer("--keep" + TIMEOUT);
        Relay relay = startRelay(server);
        timeoutClock = Clock.SYSTEM;
        startInProcessClient(relay.getPort(), "-x udp -t am_bw --reverse" + UNBOUNDED + LONG_TIMEOUT)
                .awaitProgressRow();
        assertThat(server.countThreads("perftest-worker")).isOne();

        relay.dropsAll = true;
        clock.advanceUntil(TIMEOUT_NS, () -> server.countThreads("perftest-worker") == 0);

        server.awaitOutput("silent for 1s");
        assertThat(server.isAlive()).isTrue();
        relay.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-t tag_lat -E poll",
                "-t tag_bw -E poll",
                "-t tag_lat --rate 100",
                "-t tag_lat -x udp -E poll",
                "-t tag_bw -x udp -O 1",
                "-t tag_lat -x udp --rate 100",
                "-t get --io nio"
            })
    void stalledDataConnectionFailsOnlyItsTest(String test) {
        Relay relay = startRelay(startInProcessServer(TIMEOUT));
        writeFile("tests", "stalls " + test + "\nnext -x shm --duration 1ms\n");
        Invocation client = startInProcessClient(relay.getPort(), TIMEOUT + UNBOUNDED + "-b ./tests")
                .awaitProgressRow();

        relay.dropsData = true;
        relay.advanceHeartbeatsUntil(clock, HEARTBEAT_NS, () -> hasTestEnded(relay));

        assertThat(client.assertExitCode(1).getStdout())
                .contains("no data moved for 1s during the run; ", "a firewall or")
                .containsPattern("(?s)FAILED: .*\\+next.*Final:");
    }

    @Test
    void persistentSocketErrorIsNamedInTheStall() {
        Relay relay = startRelay(startInProcessServer(LONG_TIMEOUT));
        Invocation client = startInProcessClient(relay.getPort(), TIMEOUT + UNBOUNDED + "-x udp -t tag_lat")
                .awaitProgressRow();

        relay.closeDatagramPort();
        relay.advanceHeartbeatsUntil(clock, HEARTBEAT_NS, () -> hasTestEnded(relay));

        assertThat(client.assertExitCode(1).getStdout())
                .contains("no data moved for 1s", "Connection refused", "drop UDP port " + relay.getPort());
    }

    @Test
    void idleScheduleIsNotAStall() {
        Relay relay = startRelay(startInProcessServer(TIMEOUT));
        AtomicInteger activityCount = new AtomicInteger();
        relay.messageMapper = message -> {
            activityCount.addAndGet(message instanceof SessionMessage.Activity ? 1 : 0);
            return message;
        };
        InProcessCommand client = startInProcessClient(relay.getPort(), TIMEOUT + ONE_TEST + "-x shm --rate 0.01");
        client.awaitOutput("transport shm");

        // Three timeouts of ten heartbeats, from each of two ends.
        relay.advanceHeartbeatsUntil(clock, HEARTBEAT_NS, () -> activityCount.get() >= 60 || hasTestEnded(relay));

        assertThat(hasTestEnded(relay)).as(client.getOutput()).isFalse();
        client.sendInterrupt();
        assertThat(client.assertExitCode(130).getOutput()).doesNotContain("no data moved");
    }

    @Test
    void queuedClientOutlastsTheTimeoutAndRunsAfterACancelledOne() {
        Relay relay = startRelay(startInProcessServer("--keep" + TIMEOUT));
        InProcessCommand first = startInProcessClient(
                        relay.getPort(), TIMEOUT + UNBOUNDED + "-t tag_lat -x shm --rate 100")
                .awaitProgressRow();
        InProcessCommand cancelled = startInProcessClient(relay.getPort(), TIMEOUT + ONE_TEST);
        cancelled.awaitOutput("waiting in its queue");
        cancelled.sendInterrupt();
        cancelled.awaitExit();
        Invocation queued =
                startInProcessClient(relay.getPort(), TIMEOUT + ONE_TEST).awaitOutput("waiting in its queue");

        relay.advanceHeartbeatsUntil(clock, HEARTBEAT_NS, () -> clock.nanoTime() >= 3 * TIMEOUT_NS);
        assertThat(queued.isAlive()).isTrue();
        first.sendInterrupt();

        queued.assertExitCode(0);
    }

    @ParameterizedTest
    @CsvSource({"Step,1s,1h", "Ready,1s,1h", "TestRequest,1h,1s", "Done,1h,1s"})
    void phaseDeadlineExpiresDespiteHeartbeats(String droppedName, String serverTimeout, String clientTimeout)
            throws ClassNotFoundException {
        Class<?> droppedType = Class.forName(SessionMessage.class.getName() + "$" + droppedName);
        Invocation server = startInProcessServer("--keep --timeout " + serverTimeout);
        Relay relay = startRelay(server);
        relay.messageMapper = message -> droppedType.isInstance(message) ? null : message;
        Invocation client = startInProcessClient(relay.getPort(), ONE_TEST + "-x shm --timeout " + clientTimeout);
        waitUntil("the dropped message", () -> relay.hasSeen(droppedType));

        relay.advanceHeartbeatsUntil(clock, HEARTBEAT_NS, client::hasExited);

        client.assertExitCode(1);
        (serverTimeout.equals("1s") ? server : client).awaitOutput("did not end within 10s");
        startInProcessClient(server.awaitPort(), ONE_TEST).assertExitCode(0);
    }

    @Test
    void maxDurationEndsATestWithALargeCount() {
        Relay relay = startRelay(startInProcessServer("--max-duration 1" + LONG_TIMEOUT));
        Invocation client = startInProcessClient(
                        relay.getPort(), "-t tag_lat -w 0 -n 1e12 -E sleep --interval 20ms" + LONG_TIMEOUT)
                .awaitProgressRow();

        relay.advanceHeartbeatsUntil(clock, Units.SECOND_NS, () -> hasTestEnded(relay));

        assertThat(client.assertExitCode(1).getStdout()).contains("exceeded --max-duration 1s");
    }

    @ParameterizedTest
    @CsvSource({
        "'',no reply to hello for 1s",
        "HTTP/1.1 400 Bad Request,is not a perftest server",
        "perftestV9,speaks version"
    })
    void foreignListenerIsNamed(String response, String cause) throws IOException {
        ServerSocket listener = closeAfterTest(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        listener.setSoTimeout(Waits.TIMEOUT_S * 1000);
        Invocation client = startInProcessClient(listener.getLocalPort(), TIMEOUT);
        closeAfterTest(listener.accept()).getOutputStream().write(response.getBytes(UTF_8));

        clock.advanceUntil(TIMEOUT_NS, client::hasExited);

        assertThat(client.assertExitCode(1).getStderr()).hasLineCount(1).contains(cause);
    }

    @Test
    void refusedConnectionIsRetriedUntilTheTimeout() {
        Invocation client = startInProcessClient(findFreePort(), TIMEOUT).awaitOutput("retrying for 1s");

        clock.advance(TIMEOUT_NS);

        assertThat(client.assertExitCode(1).getStderr().lines())
                .hasSize(2)
                .last()
                .asString()
                .contains("cannot connect", "refused");
    }

    @Test
    void connectionWithoutAPreambleIsClosedAtTheTimeout() throws IOException {
        Socket idle = closeAfterTest(
                new Socket("127.0.0.1", startInProcessServer(TIMEOUT).awaitPort()));
        CompletableFuture<Integer> firstByte = new CompletableFuture<>();
        DaemonThreads.start(
                "reader",
                () -> assertThatCode(
                                () -> firstByte.complete(idle.getInputStream().read()))
                        .doesNotThrowAnyException());

        clock.advanceUntil(HEARTBEAT_NS, firstByte::isDone);

        assertThat(firstByte).isCompletedWithValue(-1);
        assertThat(clock.nanoTime()).isGreaterThanOrEqualTo(TIMEOUT_NS);
    }

    @Test
    void blockedUdpPortIsNamed() {
        Relay relay = startRelay(startInProcessServer(LONG_TIMEOUT));
        relay.toServer = datagram -> List.of();
        Invocation client = startInProcessClient(relay.getPort(), ONE_TEST + "-x udp" + LONG_TIMEOUT);

        clock.advanceUntil(20 * Units.MILLISECOND_NS, client::hasExited);

        assertThat(client.assertExitCode(1).getStdout()).contains("is UDP port " + relay.getPort() + " blocked?");
    }

    @Test
    void stallAfterAnInterruptLosesOnlyTheLastInterval() {
        Relay relay = startRelay(startInProcessServer(TIMEOUT));
        InProcessCommand client = startInProcessClient(
                        relay.getPort(), "--timeout 200ms" + UNBOUNDED + "-t tag_lat --json ./run.json")
                .awaitProgressRow();

        relay.dropsData = true;
        client.sendInterrupt();
        relay.advanceHeartbeatsUntil(clock, 20 * Units.MILLISECOND_NS, () -> hasTestEnded(relay));

        assertThat(clock.nanoTime())
                .as("before the interrupt abandons the session")
                .isLessThan(5 * Units.SECOND_NS);
        client.assertExitCode(130);
        assertPartialResult("the server did not confirm the end");
    }
}
