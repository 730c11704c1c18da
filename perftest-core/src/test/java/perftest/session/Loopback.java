package perftest.session;

import java.nio.file.Path;
import perftest.text.Units;

/** A server and a session with it, both in this process. */
final class Loopback implements AutoCloseable {
    final Server server;
    final Client client;

    Loopback(Path shmDirectory) {
        this(shmDirectory, new ClientOptions().timeoutNs);
    }

    Loopback(Path shmDirectory, long timeoutNs) {
        ServerOptions serverOptions = new ServerOptions();
        serverOptions.bind = "127.0.0.1";
        serverOptions.port = 0;
        serverOptions.timeoutNs = timeoutNs;
        serverOptions.shmDir = shmDirectory.toString();
        server = Server.start(serverOptions, ServerLog.NONE);
        ClientOptions clientOptions = new ClientOptions();
        clientOptions.port = server.address().getPort();
        clientOptions.timeoutNs = timeoutNs;
        clientOptions.shmDir = shmDirectory.toString();
        // A progress report takes a histogram.
        clientOptions.intervalNs = Units.UNLIMITED;
        client = Client.connect(clientOptions);
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }
}
