package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.spec.IoPath;
import perftest.spec.TestSpec;
import perftest.transport.socket.SocketPaths;

/** A session applies each test's options on both ends, and isolates the tests from each other. */
class SessionContractTest extends Contract {
    @ParameterizedTest
    @ValueSource(strings = {"direct", "epoll", "nio"})
    void socketOptionsAreSetOnBothEndsAndReadBack(String path) {
        Result result = assertContract("--sndbuf 32K --rcvbuf 48K --congestion reno --nagle -d 127.0.0.3 --io " + path);

        for (String side : List.of("client_", "server_")) {
            assertThat(result.facts())
                    .containsEntry(side + "sndbuf", "32768")
                    .containsEntry(side + "rcvbuf", "49152")
                    .containsEntry(side + "congestion", "reno")
                    .containsEntry(side + "nagle", "on");
        }
        assertThat(result.facts()).containsEntry("client_address", "127.0.0.3");
    }

    /** The matrices omit a path that the kernel forbids, as a container does io_uring. Here that fails. */
    @Tag("system")
    @ParameterizedTest
    @EnumSource
    void everyIoPathIsAvailable(IoPath path) {
        assertThat(SocketPaths.getUnavailabilityReason(path)).isEmpty();
    }

    @Test
    void bufferSizeIsTheRequestedOneOrTheReportedMaximum() {
        Result result = assertContract("-t tag_bw --sndbuf 64M --rcvbuf 64M");

        for (String fact : List.of("client_%ssndbuf", "client_%srcvbuf", "server_%ssndbuf", "server_%srcvbuf")) {
            long maxBytes = Long.parseLong(result.facts().get(fact.formatted("max_")));
            assertThat(result.facts()).containsEntry(fact.formatted(""), Long.toString(Math.min(64 << 20, maxBytes)));
            assertThat(result.text(Column.NOTES).contains("capped --" + fact.substring(fact.length() - 6)))
                    .isEqualTo(maxBytes < 64 << 20);
        }
    }

    @Test
    void receiveBufferSizeDoesNotLeakToTheNextTest() {
        String defaultSize = assertContract("-n 1").facts().get("server_rcvbuf");

        assertThat(assertContract("-n 1 --rcvbuf 16K -T 3").facts()).containsEntry("server_rcvbuf", "16384");
        assertThat(assertContract("-n 1").facts()).containsEntry("server_rcvbuf", defaultSize);
        ServerOptions second = new ServerOptions();
        second.bind = "127.0.0.1";
        second.port = builtIn.server.address().getPort();
        assertThatThrownBy(() -> Server.start(second, ServerLog.NONE)).hasMessageContaining("in use");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-x shm -t put_bw", "-x shm -t get", "-x shm -t tag_lat", "-x tcp -t tag_bw"})
    void verifyOptionDoesNotChangeTheProtocol(String options) {
        assertThat(assertContract(options + " -s 4K -V").text(Column.PROTOCOL))
                .isEqualTo(assertContract(options + " -s 4K").text(Column.PROTOCOL));
    }

    @ParameterizedTest
    @CsvSource({
        "--congestion nonesuch,FAILED,nonesuch",
        "-d nonesuch0,FAILED,no interface",
        "-x udp -d nonesuch0,FAILED,no interface",
        "-d mlx5_0:1,SKIPPED,RDMA hardware",
        "--rate 0.1 --duration 1s,FAILED,one message in 10 s",
        "-t tag_bw --bitrate 1,FAILED,at most 30s",
        "-x udp --rate 2 -T 4 --duration 1s,FAILED,one message in 2 s",
        "-T 257,FAILED,--max-threads 256",
        "--connections 2 -T 3,SKIPPED,too few",
        "--connections 2 -x udp,SKIPPED,needs tcp or uds",
        "--tls --io direct,SKIPPED,pipeline",
        "-t connect_lat --reverse,SKIPPED,only the client connects",
        "-s 2G -T 256,FAILED,MiB of memory"
    })
    void sessionSurvivesAFailedOrSkippedTest(String options, Status status, String reason) {
        Result result = builtIn.client.run(TestSpec.parse(options));

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.text(Column.REASON)).contains(reason);
        assertContract("-t tag_lat");
    }
}
