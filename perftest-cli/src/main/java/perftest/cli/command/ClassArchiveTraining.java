package perftest.cli.command;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.List;
import perftest.cli.console.ExitCode;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.control.AuthToken;
import perftest.control.RecordCodec;
import perftest.session.Client;
import perftest.session.ClientOptions;
import perftest.session.Server;
import perftest.session.ServerLog;
import perftest.session.ServerOptions;
import perftest.spec.TestSpec;
import perftest.text.Words;

/**
 * Runs the common code paths once and discards the output, so that the launcher can archive the classes they
 * load. All traffic is on loopback.
 */
public final class ClassArchiveTraining {
    public static final String COMMAND = "--child-training";

    private ClassArchiveTraining() {}

    public static ExitCode run(SignalHandler signals) {
        Terminal nullTerminal =
                new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false, signals);
        String tests = "-l -n 100 -w 0 --sweep transport=tcp,shm --sweep test=tag_lat,tag_bw";
        for (String line : List.of(
                "--help",
                tests + " -v --json /dev/null",
                "-l --sweep test=tag_lat,tag_bw --duration 50ms --retries 0")) {
            RunCommand.run(Words.split(line), ProcessContext.EMPTY, nullTerminal, signals);
        }
        // The server's classes load only in a process that serves.
        ServerOptions options = new ServerOptions();
        options.port = 0;
        options.bind = "127.0.0.1";
        options.token = AuthToken.generateRandomHex(32);
        try (Server server = Server.start(
                RecordCodec.decode(ServerOptions.class, new ByteArrayInputStream(RecordCodec.encode(options))),
                ServerLog.NONE)) {
            ClientOptions clientOptions = new ClientOptions();
            clientOptions.port = server.address().getPort();
            clientOptions.token = options.token;
            server.awaitClient(1);
            try (Client client = Client.connect(clientOptions)) {
                client.run(TestSpec.parse("-n 100 -w 0 -x tcp"));
                client.run(TestSpec.parse("-t tag_bw --duration 50ms -w 0 -x shm -s 64K"));
            }
        }
        return ExitCode.OK;
    }
}
