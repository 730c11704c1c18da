package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ServerTest {
    private static Set<Thread> getAcceptorThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("perftest-acceptor"))
                .collect(Collectors.toCollection(HashSet::new));
    }

    @Test
    @Timeout(60)
    void acceptorFailureIsLoggedAndClosesTheServer() {
        ServerOptions options = new ServerOptions();
        options.bind = "127.0.0.1";
        options.port = 0;
        options.keep = true;
        List<String> logLines = new CopyOnWriteArrayList<>();
        Set<Thread> others = getAcceptorThreads();

        try (Server server = Server.start(options, new ServerLog() {
            @Override
            public void note(String line) {
                logLines.add(line);
            }
        })) {
            getAcceptorThreads().stream()
                    .filter(thread -> !others.contains(thread))
                    .forEach(Thread::interrupt);

            assertThat(server.awaitEnd()).isFalse();
            assertThat(logLines).singleElement().asString().startsWith("cannot accept connections any more");
        }
    }
}
