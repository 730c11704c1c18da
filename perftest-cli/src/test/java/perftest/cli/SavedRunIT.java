package perftest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.report.file.SavedRun;
import perftest.result.Result;

/** Every command opens the JSON files that earlier releases wrote. */
@ParameterizedClass
@ValueSource(strings = {"format-1.json", "format-1-sockets.json"})
class SavedRunIT extends CommandTestBase {
    private final Path fixture;
    private final List<String> testNames;

    SavedRunIT(String fileName) {
        fixture = PROJECT.resolve("perftest-core/src/test/resources/perftest/report/file/" + fileName);
        testNames = SavedRun.read(fixture).results().stream()
                .filter(Result::isComplete)
                .map(Result::name)
                .toList();
    }

    @Test
    void reportWritesEveryTest() {
        startInProcess("report " + fixture + " --csv ./run.csv --html ./run.html --json ./run.json --hlog ./run.hlog")
                .assertExitCode(0);

        assertThat(readResults("run.json")).isEqualTo(SavedRun.read(fixture).results());
        assertThat(directory.resolve("run.csv")).content().contains(testNames);
        assertThat(directory.resolve("run.html")).content().contains(testNames);
    }

    @Test
    void compareListsEveryTest() {
        assertThat(startInProcess("compare " + fixture + " " + fixture)
                        .assertExitCode(0)
                        .getStdout())
                .contains(testNames);
    }

    @Test
    void publishSendsEveryTest() throws IOException {
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer codespeed = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        codespeed.createContext("/", exchange -> {
            requests.add(URLDecoder.decode(new String(exchange.getRequestBody().readAllBytes(), UTF_8), UTF_8));
            exchange.sendResponseHeaders(202, -1);
            exchange.close();
        });
        codespeed.start();
        closeAfterTest(() -> codespeed.stop(0));
        environment.put("no_proxy", "127.0.0.1");

        startInProcess("publish " + fixture + " --commit c --branch b --project p --executable x --environment e"
                        + " --codespeed http://127.0.0.1:"
                        + codespeed.getAddress().getPort())
                .assertExitCode(0);

        assertThat(String.join("", requests)).contains(testNames);
    }
}
