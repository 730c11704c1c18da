package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static perftest.cli.Waits.waitUntil;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.agrona.IoUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import perftest.result.Result;
import perftest.result.Status;
import perftest.session.SessionMessage;
import perftest.spec.Column;
import perftest.spec.Side;

/** A set-up that fails at any call names its cause on both ends and leaks nothing. */
@Tag("stress")
class FaultInjectionIT extends CommandTestBase {
    private static final String ONE_TEST = " -t tag_lat -w 0 -n 10 -E sleep ";

    /** More than the calls of any set-up here, which the test checks. */
    private static final int MAX_CALLS = 50;

    /** In the nth test of each kind, the target's nth call for a resource fails. */
    @ParameterizedTest
    @EnumSource(Side.class)
    void everyResourceCallFailsCleanly(Side target) throws IOException {
        List<String> kinds = List.of(
                "--rcvbuf 64K", "-x uds --io nio", "--io epoll", "--io io_uring", "-x udp -t tag_bw", "-x shm -s 64K");
        // The first tests load the code. In a TCP test the client allocates nothing before the server has answered.
        List<String> tests = new ArrayList<>(kinds);
        tests.add("-x tcp");
        kinds.forEach(kind -> tests.addAll(Collections.nCopies(MAX_CALLS, kind)));
        tests.add("-x tcp");
        writeFile("tests", tests.stream().map(test -> "t " + test + "\n").collect(Collectors.joining()));
        Path shmDirectory = Files.createDirectory(directory.resolve("shm"));
        Countdown countdown = new Countdown(directory.resolve("countdown"));
        String failing = "env LD_PRELOAD=" + buildLibrary("fail") + " FAIL_COUNTDOWN=countdown ";
        TestProcess server = startCommand((target == Side.SERVER ? failing : "")
                + "perftest --keep --bind 127.0.0.1 -p 0 --shm-dir " + shmDirectory);
        Relay relay = startRelay(server);
        CompletableFuture<TestProcess> client = new CompletableFuture<>();
        List<Integer> remainingCalls = new CopyOnWriteArrayList<>();
        List<List<String>> snapshots = new CopyOnWriteArrayList<>();
        relay.messageMapper = message -> {
            int testIndex = remainingCalls.size() - kinds.size();
            if (message instanceof SessionMessage.Closed) {
                remainingCalls.add(countdown.swap(
                        testIndex >= 0 && testIndex < kinds.size() * MAX_CALLS ? testIndex % MAX_CALLS + 1 : 0));
            } else if (message instanceof SessionMessage.TestRequest
                    && (testIndex == 0 || remainingCalls.size() == tests.size() - 1)) {
                snapshots.add((target == Side.SERVER ? server : client.join()).listResources());
            }
            return message;
        };

        client.complete(startCommand((target == Side.CLIENT ? failing : "") + "perftest 127.0.0.1 -p " + relay.getPort()
                + ONE_TEST + "-b tests --json run.json --shm-dir " + shmDirectory));

        client.join().assertExitCode(1);
        List<Result> results = readResults("run.json");
        assertThat(results).hasSameSizeAs(tests);
        for (int first = kinds.size() + 1; first < tests.size() - 1; first += MAX_CALLS) {
            assertThat(results.subList(first, first + MAX_CALLS))
                    .as(tests.get(first))
                    .anyMatch(result -> result.status() == Status.FAILED);
            assertThat(remainingCalls.get(first + MAX_CALLS - 1))
                    .as("unused calls")
                    .isPositive();
            assertThat(results.get(first + MAX_CALLS - 1).status()).isEqualTo(Status.OK);
        }
        List<String> reasons = results.stream()
                .map(result -> result.text(Column.REASON))
                .filter(reason -> !reason.isEmpty())
                .toList();
        String cause = ".*(Too many open files|cannot start a thread|out of memory).*";
        assertThat(reasons).allMatch(reason -> reason.matches(cause) && !reason.matches(".*(Exception|Error).*"));
        waitUntil(
                "the server's log",
                () -> server.getStderr()
                                .lines()
                                .filter(line -> line.matches(cause))
                                .count()
                        >= reasons.size());
        assertThat(snapshots.get(1)).isEqualTo(snapshots.getFirst());
        assertThat(shmDirectory).isEmptyDirectory();
    }

    /** The shared counter that {@code rig/fail.c} decrements. */
    private record Countdown(IntBuffer counter) {
        Countdown(Path file) {
            this(IoUtil.mapNewFile(file.toFile(), Integer.BYTES)
                    .order(ByteOrder.nativeOrder())
                    .asIntBuffer());
        }

        int swap(int next) {
            int remainingCalls = counter.get(0);
            counter.put(0, next);
            return remainingCalls;
        }
    }
}
