package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.control.ControlMessage;
import perftest.control.Preamble;
import perftest.control.SessionId;
import perftest.platform.cpu.CpuList;
import perftest.result.Result;
import perftest.result.Status;
import perftest.session.SessionMessage;
import perftest.session.SessionMessage.Step;
import perftest.session.SessionMessage.TestRequest;
import perftest.session.SessionMessage.Welcome;
import perftest.workload.hot.PayloadPattern;

/** Each end validates what the other sends. */
class ProtocolSafetyIT extends CommandTestBase {
    private static final String ONE_TEST = "-t tag_lat -w 0 -n 10 -E sleep ";

    private static Step replaceFirstNumber(Step step, long number) {
        return new Step(Stream.concat(Stream.of(number), step.numbers().stream().skip(1))
                .toList());
    }

    @Test
    void serverRejectsInvalidRequests() throws IOException {
        Invocation server = startInProcessServer("--keep");
        Relay relay = startRelay(server);
        Map<String, Function<TestRequest, Object>> invalidRequests = new HashMap<>();
        Map.of("size", "9G", "threads", "-1", "jvm", "-Xint", "shm-dir", "/", "transport", "opencl", "stride", "1e18")
                .forEach((name, value) -> invalidRequests.put(name, request -> {
                    request.options().put(name, value);
                    return request;
                }));
        invalidRequests.put(
                "cpus",
                request -> new TestRequest(
                        request.options(), 0, 0, "", new CpuList(List.of(0, 99_999)), false, false, false));
        invalidRequests.put(
                "planned",
                request -> Relay.encodeInvalid(
                        new TestRequest(request.options(), 12_345, 0, "", CpuList.ANY, false, false, false),
                        12_345L,
                        -1L));
        invalidRequests.forEach((name, mapper) -> {
            relay.messageMapper = message -> message instanceof TestRequest request ? mapper.apply(request) : message;
            assertThat(startInProcessClient(relay.getPort(), ONE_TEST)
                            .assertExitCode(1)
                            .getStdout())
                    .as(name)
                    .contains("FAILED");
        });
        for (int length : new int[] {-1, Integer.MAX_VALUE, 3}) {
            Socket socket = closeAfterTest(new Socket("127.0.0.1", server.awaitPort()));
            // Unread bytes would make the server's close a reset, so only a valid length has a body.
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(Preamble.BYTES + Integer.BYTES + (length == 3 ? 3 : 0))
                            .put(Preamble.encodeControl())
                            .putInt(length)
                            .array());
            assertThat(socket.getInputStream().readAllBytes()).hasSizeLessThan(200);
        }

        startInProcessClient(server.awaitPort(), ONE_TEST).assertExitCode(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"session", "cpus", "timeout", "step"})
    void clientRejectsInvalidResponses(String field) {
        Relay relay = startRelay(startInProcessServer(""));
        relay.messageMapper = message -> switch (message) {
            case Welcome welcome
            when field.equals("session") ->
                Relay.encodeInvalid(welcome, welcome.id().toString(), "../../x");
            case Welcome welcome
            when field.equals("cpus") ->
                Relay.encodeInvalid(welcome, welcome.cpus().usable().toString(), "0-2147483647");
            case ControlMessage.Challenge challenge
            when field.equals("timeout") -> Relay.encodeInvalid(challenge, challenge.timeoutNs(), -1L);
            case Step step when field.equals("step") -> replaceFirstNumber(step, 1L << 62);
            default -> message;
        };

        assertThat(startInProcessClient(relay.getPort(), ONE_TEST + "-x shm")
                        .assertExitCode(1)
                        .getOutput())
                .containsPattern("violated the protocol|invalid shared-memory offer");
    }

    @Test
    void controlCharactersFromTheServerAreNotPrinted() {
        Relay relay = startRelay(startInProcessServer(""));
        relay.messageMapper =
                message -> message instanceof Welcome ? new SessionMessage.Refused("a\033[2J\nb") : message;

        assertThat(startInProcessClient(relay.getPort(), ONE_TEST)
                        .assertExitCode(1)
                        .getStderr())
                .hasLineCount(1)
                .doesNotContain("\033");
    }

    @Test
    void dataConnectionOfAnUnknownSessionIsClosed() throws IOException {
        Invocation server = startInProcessServer("");
        Relay relay = startRelay(server);
        CompletableFuture<Integer> unauthenticatedRead = new CompletableFuture<>();
        relay.messageMapper = message -> {
            if (message instanceof Step) {
                try (Socket unauthenticated = new Socket("127.0.0.1", server.awaitPort())) {
                    unauthenticated
                            .getOutputStream()
                            .write(Preamble.encodeData(SessionId.generate(), 1, 0)
                                    .array());
                    unauthenticatedRead.complete(
                            unauthenticated.getInputStream().read());
                } catch (IOException e) {
                    unauthenticatedRead.completeExceptionally(e);
                }
            }
            return message;
        };

        startInProcessClient(relay.getPort(), ONE_TEST).assertExitCode(0);
        assertThat(unauthenticatedRead).isCompletedWithValue(-1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "uds"})
    void sharedFileIsPrivateAndDoesNotFollowASymlink(String transport) throws IOException {
        Path existingFile = writeFile("existing", "keep me");
        Path shmDirectory = Files.createDirectory(directory.resolve("shm"));
        Relay relay = startRelay(startInProcessServer("--shm-dir ./shm"));
        AtomicReference<SessionId> session = new AtomicReference<>();
        CompletableFuture<String> permissions = new CompletableFuture<>();
        relay.messageMapper = message -> {
            try {
                if (message instanceof Welcome welcome) {
                    session.set(welcome.id());
                    Files.createSymbolicLink(shmDirectory.resolve(session.get().getFileName(1, 0)), existingFile);
                } else if (message instanceof Step && !permissions.isDone()) {
                    permissions.complete(PosixFilePermissions.toString(Files.getPosixFilePermissions(
                            shmDirectory.resolve(session.get().getFileName(2, 0)))));
                }
                return message;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        startInProcessClient(
                        relay.getPort(),
                        ONE_TEST + "--shm-dir ./shm --sweep size=1,2 --json ./run.json -x " + transport)
                .assertExitCode(1);

        assertThat(readResults("run.json")).extracting(Result::status).containsExactly(Status.FAILED, Status.OK);
        assertThat(permissions).isCompletedWithValue("rw-------");
        assertThat(shmDirectory.toFile().list()).containsExactly(session.get().getFileName(1, 0));
        assertThat(existingFile).hasContent("keep me");
    }

    @Test
    void serverSendsNoDatagramStreamToAnUnverifiedAddress() {
        InProcessCommand server = startInProcessServer("");
        Relay relay = startRelay(server);
        List<Integer> lengths = new CopyOnWriteArrayList<>();
        relay.toClient = datagram -> {
            lengths.add(datagram.length);
            return List.of(datagram);
        };
        relay.messageMapper = message ->
                message instanceof Step step && !step.numbers().isEmpty() ? replaceFirstNumber(step, 12_345) : message;

        assertThat(startInProcessClient(relay.getPort(), "-x udp -t tag_bw -s 1000 --reverse")
                        .assertExitCode(1)
                        .getStdout())
                .contains("UDP address validation failed");
        assertThat(lengths).isNotEmpty().containsOnly(16);
    }

    @Test
    void tlsEncryptsThePayloadAndTrustsOnlyThePinnedCertificate() {
        Relay relay = startRelay(startInProcessServer("--keep"));
        StringBuffer capturedHex = new StringBuffer();
        relay.chunkListener =
                (offset, chunk) -> capturedHex.append(HexFormat.of().formatHex(chunk));
        String test = "-t tag_lat -w 0 -n 3 -E sleep -s 64 ";
        startInProcessClient(relay.getPort(), test).assertExitCode(0);
        String payload = HexFormat.of().toHexDigits(Long.reverseBytes(PayloadPattern.computeSeed(0, 0)));
        assertThat(capturedHex).contains(payload);

        capturedHex.setLength(0);
        startInProcessClient(relay.getPort(), test + "--tls").assertExitCode(0);
        assertThat(capturedHex).startsWith("1603").doesNotContain(payload);

        relay.messageMapper =
                message -> message instanceof Step step && step.numbers().size() == 32
                        ? replaceFirstNumber(step, step.numbers().getFirst() ^ 1)
                        : message;
        assertThat(startInProcessClient(relay.getPort(), test + "--sweep tls-provider=boringssl,jdk --csv -")
                        .assertExitCode(1)
                        .getStdout()
                        .lines()
                        .skip(1))
                .hasSize(2)
                .allMatch(row -> row.contains(",failed,") && row.contains("certificate"));
    }
}
