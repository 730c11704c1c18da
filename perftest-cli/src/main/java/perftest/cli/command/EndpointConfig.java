package perftest.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import perftest.session.ClientOptions;
import perftest.session.EndOptions;
import perftest.session.ServerOptions;
import perftest.spec.InputException;

/** Converts the run options to the options of the client and of the server. */
record EndpointConfig(RunOptions options, ProcessContext process) {
    private static final int MAX_TOKEN_BYTES = 4096;

    ClientOptions createClientOptions() {
        ClientOptions client = applyCommonOptions(new ClientOptions());
        client.choosesCpus = !options.unpinned;
        client.intervalNs = options.intervalNs;
        return client;
    }

    /** Leaves the server's CPUs unset. */
    ServerOptions createServerOptions() {
        ServerOptions server = applyCommonOptions(new ServerOptions());
        server.keep = options.keep;
        server.open = options.open;
        server.maxClients = options.maxClients;
        server.maxSize = options.maxSize;
        server.maxThreads = options.maxThreads;
        server.maxConnections = options.maxConnections;
        server.maxBitrate = options.maxBitrate;
        server.maxDurationNs = options.maxDurationNs;
        return server;
    }

    private <T extends EndOptions> T applyCommonOptions(T end) {
        end.port = options.port == null ? end.port : options.port;
        end.bind = options.bind;
        end.ipv6 = options.ipv6;
        end.timeoutNs = options.timeoutNs;
        end.timeoutClock = process.timeoutClock();
        end.shmDir = options.shmDirectory;
        end.token = options.tokenFile == null
                ? process.environment().getOrDefault("PERFTEST_TOKEN", "").strip()
                : Arguments.parseValue("--token-file", options.tokenFile, EndpointConfig::readToken);
        return end;
    }

    private static String readToken(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes(MAX_TOKEN_BYTES + 1);
            String token = new String(bytes, UTF_8).replace("\uFEFF", "").strip();
            if (token.isEmpty() || bytes.length > MAX_TOKEN_BYTES) {
                throw new InputException(file + " must hold a token of 1 to " + MAX_TOKEN_BYTES + " bytes");
            }
            return token;
        } catch (IOException e) {
            throw new InputException("cannot read " + file, e);
        }
    }
}
