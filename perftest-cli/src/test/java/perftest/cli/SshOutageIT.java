package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.awaitTermination;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The timeout here is real, because it expires in a server that ssh starts. */
@Isolated
class SshOutageIT extends SshTestBase {
    @Test
    void remoteServerExitsAfterALinkOutage() {
        TestProcess client = startOnNear("--ssh node2 -t tag_lat -n 0 -w 0 -E sleep --interval 50ms --timeout 1")
                .awaitProgressRow();
        List<ProcessHandle> server = sshd.getDescendants().stream()
                .filter(each -> each.info().command().orElse("").endsWith("/java"))
                .toList();
        rig.addInputRule(far, "drop");

        assertThat(client.assertExitCode(1).getStdout()).contains("was silent");
        awaitTermination(server);
    }
}
