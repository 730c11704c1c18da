package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import perftest.result.Result;
import perftest.spec.Column;

/** Random tests on a shaped link, against the interfaces' counters. {@code -Dconservation.count=N} runs more of them. */
@Isolated
class ConservationIT extends RigTestBase {
    private static final long SEED = Long.getLong("conservation.seed", 1);
    private static final double LINK_MBIT_S = 20 * 1448.0 / 1514;
    /** Ethernet, IP and TCP with timestamps. UDP's headers and the product's own are as long. */
    private static final int HEADER_BYTES = 66;

    private static final List<String> PATTERNS = List.of(
            "-t tag_bw -s 64K",
            "-t tag_lat -s 300 --reply-size 12K",
            "-t get_bw -s 24K",
            "-t tag_lat -s 9K --reply-size 40",
            "-t stream_bw -s 5K",
            "-t tag_bw -s 1200 -x udp",
            "-t tag_bw --size-mix 64:70,1K:25,16K:5");

    static Stream<String> rateIsConserved() {
        Random random = new Random(SEED);
        return IntStream.range(0, Integer.getInteger("conservation.count", PATTERNS.size()))
                .mapToObj(index -> createOptions(PATTERNS.get(index % PATTERNS.size()), random));
    }

    private static String createOptions(String pattern, Random random) {
        boolean isUdp = pattern.contains("udp");
        int threads = pick(random, List.of(1, 2, 5));
        String connections =
                isUdp || pattern.contains("get") ? "" : pick(random, List.of("", " --connections " + 4 * threads));
        List<String> schedules = pattern.contains("_lat")
                ? List.of("", "", " --rate 80", " --rate 400")
                : isUdp
                        ? List.of(" --bitrate 3M", " --bitrate 9M")
                        : List.of("", "", " --bitrate 7M", " --bitrate 30M");
        return pattern + " -T " + threads + connections + pick(random, schedules)
                + pick(random, List.of("", " --reverse", " --bidir"))
                + pick(random, List.of("", "", " --load '-t tag_bw -s 4K --bitrate 2M'"));
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** The payload that the hosts' interfaces have received. */
    private static long readPayloadBytes(TestProcess... hosts) {
        long payloadBytes = 0;
        for (TestProcess host : hosts) {
            String[] fields = readFile(Path.of("/proc/" + host.process.pid() + "/net/dev"))
                    .lines()
                    .map(line -> line.strip().split("[: ]+"))
                    .filter(line -> line[0].equals("path"))
                    .findFirst()
                    .orElseThrow();
            payloadBytes += Long.parseLong(fields[1]) - HEADER_BYTES * Long.parseLong(fields[2]);
        }
        return payloadBytes;
    }

    /** Returns the payload's Mbit/s between the first readings from {@code fromMs} and from {@code toMs} on. */
    private static double computeMbitS(NavigableMap<Long, Long> payloadBytes, long fromMs, long toMs) {
        Map.Entry<Long, Long> first = payloadBytes.ceilingEntry(fromMs);
        Map.Entry<Long, Long> last = payloadBytes.ceilingEntry(toMs);
        return 8e-3 * (last.getValue() - first.getValue()) / (last.getKey() - first.getKey());
    }

    @ParameterizedTest
    @MethodSource
    void rateIsConserved(String options) throws InterruptedException {
        TestProcess server = startRig("rate=20mbit queue=4000000 congestion=cubic");
        // It keeps the near host's counters readable when the client exits.
        TestProcess nearHost = rig.startOn(rig.near, "sh -c 'echo ready; exec sleep " + Waits.TIMEOUT_S + "'");
        nearHost.awaitOutput("ready");
        TestProcess client = startNearClient(Rig.FAR_ON_PATH, options + " --duration 3s --interval 500ms --retries 0");
        NavigableMap<Long, Long> payloadBytes = new TreeMap<>();
        for (; client.isAlive(); Thread.sleep(20)) {
            payloadBytes.put(System.currentTimeMillis(), readPayloadBytes(server, nearHost));
        }
        client.assertExitCode(0);

        List<Result> results = readResults("run.json");
        long startMs = Instant.parse(results.getFirst().text(Column.STARTED_AT)).toEpochMilli();
        double countedMbitS = computeMbitS(payloadBytes, startMs + 400, startMs + 2900);
        assertThat(results.stream()
                        .mapToDouble(result -> result.number(Column.BANDWIDTH_MBIT_S))
                        .sum())
                .as(options)
                .isCloseTo(countedMbitS, withinPercentage(3));
        results.forEach(ConservationIT::assertConsistent);
    }

    private static void assertConsistent(Result result) {
        double rate = result.number(Column.RATE_MSG_S);
        double largerBytes = Math.max(
                result.number(Column.SIZE), result.has(Column.REPLY_SIZE) ? result.number(Column.REPLY_SIZE) : 0);
        // The shaper's bucket adds up to 0.5% in a window.
        assertThat(rate * largerBytes * Byte.SIZE / 1e6)
                .as("%s in one direction", result.options())
                .isLessThan(1.01 * LINK_MBIT_S);
        double startS = 0;
        double messageCount = 0;
        for (Result.Period interval : result.intervals()) {
            messageCount += interval.number(Column.RATE_MSG_S) * (interval.endS() - startS);
            startS = interval.endS();
        }
        assertThat(startS).isCloseTo(result.number(Column.ELAPSED_S), withinPercentage(0.01));
        assertThat(messageCount).as("sum of the intervals").isCloseTo(rate * startS, withinPercentage(0.01));
        if (result.isLatency() && !result.has(Column.TARGET_RATE_MSG_S)) {
            assertThat(rate * result.number(Column.MEAN_US) / 1e6)
                    .as("Little's law for %s", result.options())
                    .isCloseTo(result.number(Column.CONNECTIONS), withinPercentage(3));
        }
    }
}
