package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.waitUntil;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.measure.ManualClock;
import perftest.session.SessionMessage;
import perftest.text.Units;

/** One end is a process that is killed or frozen. The other runs in the test JVM, on a manual clock. */
@Tag("system")
class PeerFailureIT extends CommandTestBase {
    private static final String UNBOUNDED = LONG_TIMEOUT + "-w 0 --duration 30m --interval 20ms ";
    private static final long TIMEOUT_NS = 3600 * Units.SECOND_NS;

    private final ManualClock clock = useManualClock();
    private Path shmDirectory;
    private String shmOption;

    @BeforeEach
    void createShmDirectory() throws IOException {
        shmDirectory = Files.createDirectory(directory.resolve("shm"));
        shmOption = " --shm-dir " + shmDirectory + " ";
    }

    static Stream<Arguments> listTestsAndSignals() {
        return Stream.of(
                        "-x tcp -t tag_bw",
                        "-x udp -t tag_lat",
                        "-x uds -t get_bw --io epoll",
                        "-x shm -t tag_lat",
                        "-x shm -t put_bw -E sleep")
                .flatMap(test -> Stream.of(Arguments.of(test, "KILL"), Arguments.of(test, "STOP")));
    }

    /** A killed peer must be noticed with no timeout. */
    private void awaitDetection(String signal, BooleanSupplier isDetected) {
        if (signal.equals("STOP")) {
            clock.advanceUntil(TIMEOUT_NS, isDetected);
        }
        waitUntil("the detection of the lost peer", isDetected);
    }

    @ParameterizedTest
    @MethodSource("listTestsAndSignals")
    void clientReportsALostServer(String test, String signal) {
        TestProcess server = startServer(LONG_TIMEOUT + shmOption);
        Invocation client = startInProcessClient(server.awaitPort(), UNBOUNDED + shmOption + test)
                .awaitProgressRow();

        server.sendSignal(signal);
        awaitDetection(signal, client::hasExited);

        assertThat(client.assertExitCode(1).getStdout()).containsPattern("FAILED: the server .* during the run");
        assertThat(shmDirectory).isEmptyDirectory();
    }

    @ParameterizedTest
    @MethodSource("listTestsAndSignals")
    void keptServerReleasesALostClientsResources(String test, String signal) {
        InProcessCommand server = startInProcessServer("--keep --max-duration 10000h" + LONG_TIMEOUT + shmOption);

        startClient(server.awaitPort(), UNBOUNDED + shmOption + test)
                .awaitProgressRow()
                .sendSignal(signal);
        awaitDetection(signal, () -> server.countThreads("perftest-session") == 0);

        assertThat(server.countThreads("perftest-worker")).isZero();
        assertThat(shmDirectory).isEmptyDirectory();
        startInProcessClient(server.awaitPort(), "-t tag_lat -w 0 -n 10 -E sleep")
                .assertExitCode(0);
        assertThat(server.getStderr()).containsPattern("the client .* during the run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "uds"})
    void clientRemovesTheFileOfAServerKilledDuringSetUp(String transport) {
        TestProcess server = startServer(LONG_TIMEOUT + shmOption);
        Relay relay = startRelay(server);
        AtomicInteger fileCount = new AtomicInteger();
        relay.messageMapper = message -> {
            if (!(message instanceof SessionMessage.Step)) {
                return message;
            }
            server.close();
            fileCount.set(shmDirectory.toFile().list().length);
            return null;
        };

        startInProcessClient(relay.getPort(), "-t tag_lat -w 0 -n 10" + shmOption + "-x " + transport)
                .assertExitCode(1);

        assertThat(fileCount).hasValue(1);
        assertThat(shmDirectory).isEmptyDirectory();
    }
}
