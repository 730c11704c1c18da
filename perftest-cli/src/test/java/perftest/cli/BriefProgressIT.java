package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The progress rows of {@code --brief}. */
@Isolated
class BriefProgressIT extends CommandTestBase {
    @Test
    void progressRowsSumTheThreads() {
        Invocation client = startInProcessClient(
                        startInProcessServer("").awaitPort(),
                        "-t tag_bw -T 4 --bitrate 8M -E sleep -w 0 --duration 1 --interval 250ms --brief --units bits")
                .assertExitCode(0);

        assertFitsScreen(client.getStdout());
        List<String> lines = client.getStdout().lines().toList();
        assertThat(lines.getFirst()).matches(" +time +rate +retransmits +window +round trip +p50 +p99 +max");
        assertThat(lines.subList(1, lines.size() - 1))
                .hasSizeBetween(1, 4)
                .anyMatch(line ->
                        line.matches(" +[\\d.]+ s +[5-9](\\.\\d+)? Mbit/s +\\d+ +[\\d.]+ .iB( +[\\d.]+ .s){4}"));
        assertThat(lines.get(lines.size() - 1)).matches("tag_bw  [5-8](\\.\\d+)? Mbit/s.*");
    }
}
