package perftest.report.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import perftest.analysis.Measurements;
import perftest.result.Result;
import tools.jackson.jr.ob.JSON;

/** The mock server imitates Codespeed's add_json_results, validate_result and save_result. */
class CodespeedClientTest {
    private static final List<String> REQUIRED =
            List.of("commitid", "branch", "project", "executable", "benchmark", "environment", "result_value");

    private final Map<Object, Map<?, ?>> benchmarks = new LinkedHashMap<>();
    private HttpServer server;
    private String authorization;

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/speed/result/add/json/", exchange -> {
            String error = saveResults(exchange);
            byte[] reply = (error.isEmpty() ? "All result data saved successfully" : error).getBytes(UTF_8);
            exchange.sendResponseHeaders(error.isEmpty() ? 202 : 400, reply.length);
            exchange.getResponseBody().write(reply);
            exchange.close();
        });
        server.start();
    }

    private String saveResults(HttpExchange exchange) throws IOException {
        authorization = exchange.getRequestHeaders().getFirst("Authorization");
        String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        if (!form.matches("json=[^&]+")
                || !exchange.getRequestHeaders().getFirst("Content-Type").endsWith("form-urlencoded")) {
            return "No key \"json\" in POST payload";
        }
        for (Object each : JSON.std.listFrom(URLDecoder.decode(form.substring(5), UTF_8))) {
            Map<?, ?> item = (Map<?, ?>) each;
            if (!item.keySet().containsAll(REQUIRED)) {
                return "Key missing from request";
            } else if (!item.get("environment").equals("lab")) {
                return "Environment " + item.get("environment") + " not found";
            }
            benchmarks.put(item.get("benchmark"), item);
        }
        return "";
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    private int publish(String branch, String environment, Result... results) {
        SavedRun saved = new SavedRun(Path.of("run.json"), null, List.of(results), false);
        CodespeedClient.Labels labels =
                new CodespeedClient.Labels("abc", branch, "p", "x", environment, LocalDateTime.of(2027, 1, 2, 3, 4));
        return new CodespeedClient(saved, labels)
                .post(
                        URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/speed"),
                        "me:pw",
                        Optional.empty());
    }

    @Test
    void postsOneBenchmarkPerTestAndMetric() {
        int sent = publish(
                "main",
                "lab",
                Measurements.createLatencyResult("a&b=é", 1000, 2000, 3000),
                Measurements.createLatencyResult("a&b=é", 500),
                Measurements.createResult(List.of("bw"), "-t tag_bw", Measurements.createUniform(10, 1000, 100)));

        assertThat(benchmarks).hasSize(sent).hasSize(8);
        assertThat(new HashMap<Object, Object>(benchmarks.get("a&b=é mean_us")))
                .containsAllEntriesOf(Map.of(
                        "result_value",
                        2.0,
                        "std_dev",
                        1.0,
                        "min",
                        1.0,
                        "max",
                        3.0,
                        "units",
                        "us",
                        "lessisbetter",
                        true,
                        "result_date",
                        "2027-01-02 03:04:00"));
        assertThat(benchmarks.get("a&b=é #2 mean_us").containsKey("std_dev")).isFalse();
        assertThat(benchmarks.get("bw rate_msg_s").get("lessisbetter")).isEqualTo(false);
        assertThat(authorization).isEqualTo("Basic bWU6cHc=");
    }

    @Test
    void errorIncludesServerResponse() {
        assertThatThrownBy(() -> publish("main", "unknown", Measurements.createLatencyResult("a", 1)))
                .hasMessageContaining("400: Environment unknown not found");
    }

    @Test
    void lengthsAreCheckedBeforeAnythingIsSent() {
        Result validResult = Measurements.createLatencyResult("a", 1);

        assertThatThrownBy(() -> publish("b".repeat(33), "lab", validResult))
                .hasMessageContainingAll("--branch", "1 to 32");
        assertThatThrownBy(
                        () -> publish("main", "lab", validResult, Measurements.createLatencyResult("n".repeat(40), 1)))
                .hasMessageContaining("1 to 47");
        assertThat(benchmarks).isEmpty();
    }
}
