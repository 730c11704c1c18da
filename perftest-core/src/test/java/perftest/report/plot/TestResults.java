package perftest.report.plot;

import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.spec.Column;

/** Creates results with known values. */
final class TestResults {
    private TestResults() {}

    static RunInfo createRun(String... levels) {
        return new RunInfo(List.of("perftest"), Instant.EPOCH, List.of(levels), Map.of(), Map.of(), List.of());
    }

    /**
     * Returns a ping-pong result whose p99 is twice {@code p50Us}.
     *
     * @param options as in {@code size=8 threads=2}
     */
    static Result createLatency(String name, String options, double p50Us) {
        return createResult(name, "test=tag_lat " + options)
                .with(Map.of(
                        Column.LATENCY_KIND,
                        "half_rtt",
                        Column.TRIAL_METRIC,
                        "mean_us",
                        Column.MEAN_US,
                        1.5 * p50Us,
                        Column.P50_US,
                        p50Us,
                        Column.P99_US,
                        2 * p50Us));
    }

    static Result createStream(String name, String options, double bandwidthMibS) {
        Result result = createResult(name, "test=tag_bw " + options);
        return result.with(Map.of(
                Column.LATENCY_KIND,
                "send_overhead",
                Column.TRIAL_METRIC,
                "bandwidth_mib_s",
                Column.BANDWIDTH_MIB_S,
                bandwidthMibS,
                Column.RATE_MSG_S,
                bandwidthMibS * (1 << 20) / Math.max(1, result.number(Column.SIZE))));
    }

    /** Returns {@code result} with an interval of 1 s for each of {@code intervals}. */
    static Result withIntervals(Result result, List<Map<Column, Number>> intervals) {
        List<Result.Period> periods = IntStream.range(0, intervals.size())
                .mapToObj(index -> new Result.Period(index + 1, intervals.get(index)))
                .toList();
        return new Result(
                result.levels(), result.columns(), result.options(), Map.of(), List.of(), periods, List.of(), "");
    }

    private static Result createResult(String name, String optionText) {
        Map<String, String> options = new LinkedHashMap<>();
        for (String option : ("transport=tcp size=1024 " + optionText).strip().split(" ", -1)) {
            options.put(option.split("=", 2)[0], option.split("=", 2)[1]);
        }
        Map<Column, Object> columns = new EnumMap<>(Map.of(
                Column.NAME,
                name,
                Column.STATUS,
                "ok",
                Column.TEST,
                options.get("test"),
                Column.TRANSPORT,
                options.get("transport"),
                Column.SIZE,
                Long.parseLong(options.get("size"))));
        return new Result(List.of(name.split("/")), columns, options, Map.of(), List.of(), List.of(), List.of(), "");
    }
}
