package perftest.report.file;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.measure.DeviceEvent;
import perftest.measure.Samples;
import perftest.result.PercentileErrors;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.result.Trial;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.text.Decimals;
import perftest.text.Names;

/** Encodes runs and results as JSON objects, and decodes them. {@code docs/result-files.md} documents the format. */
public final class JsonCodec {
    static final int FORMAT = 1;

    private JsonCodec() {}

    public static Map<String, @Nullable Object> of(RunInfo run) {
        Map<String, @Nullable Object> json = createObject("type", "run");
        json.put("format", FORMAT);
        json.put("started", run.started().toString());
        json.put("command", run.command());
        json.put("levels", run.levels());
        json.put("client", run.client());
        json.put("server", run.server());
        json.put("hosts", run.hosts());
        return json;
    }

    static RunInfo decodeRun(JsonObject json) {
        long format = json.getLong("format");
        if (format != FORMAT) {
            throw new InputException("the file has format " + format + ", and this perftest reads format " + FORMAT
                    + (format > FORMAT ? "; open it with a newer release" : ""));
        }
        return new RunInfo(
                json.getStrings("command"),
                decodeInstant(json, "started"),
                json.getStrings("levels"),
                json.getStringMap("client"),
                json.getStringMap("server"),
                json.getObjects("hosts", JsonObject::toStringMap));
    }

    public static Map<String, @Nullable Object> of(Result result) {
        Map<String, @Nullable Object> json = createObject("type", "result");
        for (Column column : Column.values()) {
            json.put(column.key(), result.columns().get(column));
        }
        json.put("levels", result.levels());
        json.put("options", result.options());
        json.put("facts", result.facts());
        json.put(
                "trial_results",
                result.trials().stream().map(JsonCodec::encodeTrial).toList());
        json.put(
                "intervals",
                result.intervals().stream().map(JsonCodec::encodePeriod).toList());
        json.put("events", result.events().stream().map(JsonCodec::encodeEvent).toList());
        json.put("histogram", result.histogram().isEmpty() ? null : result.histogram());
        return json;
    }

    static Result decodeResult(JsonObject json) {
        Map<Column, Object> columns = new EnumMap<>(Column.class);
        for (Column column : Column.values()) {
            String key = column.key();
            if (json.has(key) || column == Column.NAME || column == Column.STATUS) {
                columns.put(
                        column, column.kind() == Column.Kind.TEXT ? json.getString(key) : decodeNumber(json, column));
            }
        }
        Names.parse("status", json.getString(Column.STATUS.key()), Status.values());
        List<Trial> trials = json.getObjects("trial_results", JsonCodec::decodeTrial);
        // Earlier releases saved each trial's percentiles, but not their errors.
        PercentileErrors.computeHalfWidths(trials).forEach(columns::putIfAbsent);
        return new Result(
                json.getStrings("levels"),
                columns,
                json.getStringMap("options"),
                json.getStringMap("facts"),
                trials,
                json.getObjects("intervals", JsonCodec::decodePeriod),
                json.getObjects("events", JsonCodec::decodeEvent),
                decodeHistogram(json));
    }

    private static Map<String, @Nullable Object> encodeTrial(Trial trial) {
        Map<String, @Nullable Object> json = createObject("iterations", trial.iterations());
        json.put("elapsed_s", trial.elapsedS());
        Stream.of(Column.MEAN_US, Column.P50_US, Column.P99_US, Column.BANDWIDTH_MIB_S, Column.RATE_MSG_S)
                .forEach(column -> json.put(column.key(), trial.getValue(column)));
        if (trial.startEpochMs() != 0) {
            json.put(
                    Column.STARTED_AT.key(),
                    Instant.ofEpochMilli(trial.startEpochMs()).toString());
        }
        return json;
    }

    private static Trial decodeTrial(JsonObject json) {
        return new Trial(
                requireInRange(Column.ITERATIONS, json.getLong("iterations")),
                decodeDouble(json, Column.ELAPSED_S),
                decodeDouble(json, Column.MEAN_US),
                decodeDouble(json, Column.P50_US),
                decodeDouble(json, Column.P99_US),
                decodeDouble(json, Column.BANDWIDTH_MIB_S),
                decodeDouble(json, Column.RATE_MSG_S),
                json.has(Column.STARTED_AT.key())
                        ? TimeUnit.MILLISECONDS.convert(
                                Duration.between(Instant.EPOCH, decodeInstant(json, Column.STARTED_AT.key())))
                        : 0);
    }

    private static Instant decodeInstant(JsonObject json, String key) {
        try {
            return Instant.parse(json.getString(key));
        } catch (DateTimeParseException e) {
            throw new InputException("\"" + key + "\" is not an ISO 8601 timestamp");
        }
    }

    private static Map<String, @Nullable Object> encodeEvent(DeviceEvent event) {
        Map<String, @Nullable Object> json = createObject("kind", event.kind());
        json.put("start_ns", event.startNs());
        json.put("end_ns", event.endNs());
        json.put("gap_ns", event.gapNs() == DeviceEvent.NO_GAP ? null : event.gapNs());
        json.put("bytes", event.bytes());
        return json;
    }

    private static DeviceEvent decodeEvent(JsonObject json) {
        long gapNs = json.has("gap_ns") ? json.getLong("gap_ns") : DeviceEvent.NO_GAP;
        return new DeviceEvent(
                json.getString("kind"), json.getLong("start_ns"), json.getLong("end_ns"), gapNs, json.getLong("bytes"));
    }

    private static Map<String, @Nullable Object> encodePeriod(Result.Period period) {
        Map<String, @Nullable Object> json = createObject("end_s", period.endS());
        period.columns().forEach((column, value) -> json.put(column.key(), value));
        return json;
    }

    private static Result.Period decodePeriod(JsonObject json) {
        Map<Column, Number> columns = new EnumMap<>(Column.class);
        for (Column column : Result.Period.COLUMNS) {
            if (json.has(column.key()) || column == Column.RATE_MSG_S) {
                // The last interval's loss is negative if it corrects an earlier one for a reordered datagram.
                columns.put(
                        column,
                        column == Column.LOST ? (Number) json.getLong(column.key()) : decodeNumber(json, column));
            }
        }
        return new Result.Period(json.getDouble("end_s"), columns);
    }

    private static Number decodeNumber(JsonObject json, Column column) {
        if (column.kind() == Column.Kind.COUNT) {
            return requireInRange(column, json.getLong(column.key()));
        }
        return decodeDouble(json, column);
    }

    /** Returns the encoded histogram. Decodes it once, to detect corruption while the line number is known. */
    private static String decodeHistogram(JsonObject json) {
        String encoded = json.has("histogram") ? json.getString("histogram") : "";
        if (!encoded.isEmpty()) {
            Samples.decode(encoded);
        }
        return encoded;
    }

    private static double decodeDouble(JsonObject json, Column column) {
        return requireInRange(column, json.getDouble(column.key()));
    }

    /** Rejects an out-of-range value, which could otherwise pass a bound or a comparison. */
    private static <N extends Number> N requireInRange(Column column, N value) {
        double number = value.doubleValue();
        if ((number < 0 && !column.mayBeNegative()) || (number > 100 && column == Column.LOST_PERCENT)) {
            throw new InputException(column.key() + " is " + Decimals.formatSignificant(number, 9)
                    + ", which is out of range; run that test again");
        }
        return value;
    }

    /** Returns a mutable, insertion-ordered JSON object with one member. */
    public static Map<String, @Nullable Object> createObject(String key, Object value) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put(key, value);
        return object;
    }
}
