package perftest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** {@code publish}, against a mock Codespeed and a mock proxy on loopback. */
class PublishIT extends CommandTestBase {
    @Test
    void savedRunIsPostedWithLabelsAndCredentials() throws IOException {
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer codespeed = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        codespeed.createContext("/result/add/json/", exchange -> {
            String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            requests.add(exchange.getRequestHeaders().getFirst("Authorization") + " " + URLDecoder.decode(form, UTF_8));
            exchange.sendResponseHeaders(requests.size() == 1 ? 202 : 400, -1);
            exchange.close();
        });
        codespeed.start();
        closeAfterTest(() -> codespeed.stop(0));
        environment.putAll(Map.of("CODESPEED_USER", "me", "CODESPEED_PASSWORD", "pw", "no_proxy", "127.0.0.1"));
        startInProcessPair("-w 0 -n 10 -t tag_lat --sweep memory=host,cuda --json ./results.json")
                .assertExitCode(0);
        String publish = "publish ./results.json --commit c1 --branch b --project p --executable x --environment lab"
                + " --date '2027-01-31 14:00:00 +0100' --codespeed http://127.0.0.1:"
                + codespeed.getAddress().getPort();

        assertThat(startInProcess(publish).assertExitCode(0).getStderr())
                .contains("sent 3 values; 1 failed, skipped or partial");
        assertThat(requests)
                .singleElement()
                .asString()
                .startsWith("Basic bWU6cHc= json=")
                .contains("\"commitid\":\"c1\"", "host p99_us", "2027-01-31 13:00:00");
        assertThat(startInProcess(publish).assertExitCode(1).getStderr()).contains("Codespeed answered 400");
    }

    @Test
    void httpsRequestUsesTheProxyFromTheEnvironment() throws IOException {
        ServerSocket proxy = closeAfterTest(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        environment.putAll(Map.of("https_proxy", "http://me:p%40ss@127.0.0.1:" + proxy.getLocalPort(), "no_proxy", ""));

        Invocation run = startInProcess(
                "publish " + PROJECT.resolve("perftest-core/src/test/resources/perftest/report/file/format-1.json")
                        + " --commit c --branch b --project p --executable x --environment e --codespeed https://speed.invalid");

        proxy.setSoTimeout(Waits.TIMEOUT_S * 1000);
        Socket connection = closeAfterTest(proxy.accept());
        assertThat(new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty()))
                .contains("CONNECT speed.invalid:443 HTTP/1.1", "Proxy-Authorization: Basic bWU6cEBzcw==");
        connection.getOutputStream().write("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
        assertThat(run.assertExitCode(1).getStderr())
                .contains("through the proxy 127.0.0.1", "403")
                .doesNotContain("p@ss", "p%40ss");
    }
}
