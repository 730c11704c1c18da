package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The resources that a run holds do not grow with its plan. */
@Tag("stress")
class LongPlansIT extends CommandTestBase {
    @Test
    void descriptorsAndThreadsDoNotGrowOverHundredsOfTests() {
        writeFile("few", "t\n".repeat(17) + "first\nsecond\nthird\nrest --duration 30m -n 0\n");
        String quarter = "t -x shm\nt -x tcp\nt -x uds --io epoll\nt -x udp -t tag_bw\n".repeat(40);
        writeFile("many", String.join(quarter, "", "first\n", "second\n", "third\n", "rest --duration 30m -n 0\n"));
        List<double[]> snapshots = new ArrayList<>();
        for (String batch : List.of("few", "many")) {
            TestProcess server = startServer("");
            TestProcess client = startClient(server.awaitPort(), "-w 0 -n 1 -E sleep --interval 200ms -b " + batch);
            Stream.of("+first", "+second", "+third", "+rest").forEach(client::awaitOutput);
            snapshots.add(new double[] {
                client.countProcEntries("fd"),
                server.countProcEntries("fd"),
                client.countProcEntries("task"),
                server.countProcEntries("task")
            });
            assertThat(client.getStdout()).doesNotContain("FAILED");
            client.close();
        }

        // The margin is for the jars that more kinds of test open, and for the JVM's own threads.
        assertThat(snapshots.get(1)).containsExactly(snapshots.getFirst(), within(12.0));
    }

    @Test
    void heapBuffersOfEarlierTestsAreCollected() {
        writeFile("plan", "t\n".repeat(30));
        int port = startInProcessServer("").awaitPort();
        addJvmOptions("-Xlog:gc:file=heap.log");

        startClient(port, "-t tag_bw -m heap,host -s 32M -n 1 -w 0 -E sleep -b plan")
                .assertExitCode(0);

        assertThat(Pattern.compile("\\((\\d+)M\\)")
                        .matcher(readFile(directory.resolve("heap.log")))
                        .results()
                        .map(heap -> Integer.parseInt(heap.group(1))))
                .isNotEmpty()
                .allMatch(mib -> mib < 300);
    }
}
