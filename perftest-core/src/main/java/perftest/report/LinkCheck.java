package perftest.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.measure.Fact;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.spec.Direction;
import perftest.spec.Options;
import perftest.spec.Side;
import perftest.text.Bitrates;
import perftest.text.Decimals;
import perftest.text.Names;
import perftest.text.Text;
import perftest.text.Units;

/** Collects the results of {@code batch/check} and summarizes them for the screen and the HTML page. */
public final class LinkCheck implements Report {
    public static final List<Direction> DIRECTIONS = List.of(Direction.FORWARD, Direction.REVERSE);

    /** The fraction of the expected bitrate that passes. Headers use 6% of an Ethernet link. */
    private static final double MIN_PASS_RATIO = 0.9;

    private final double expectedBitrate;
    private final Map<String, Result> results = new LinkedHashMap<>();
    private @Nullable RunInfo run;

    /** A label, and a cell for each direction or one for both. */
    public record Row(String label, List<String> cells) {}

    /** @param expectedBitrate in bit/s; NaN for no verdict */
    public LinkCheck(double expectedBitrate) {
        this.expectedBitrate = expectedBitrate;
    }

    @Override
    public void begin(RunInfo startedRun) {
        run = startedRun;
    }

    @Override
    public void result(Result result) {
        results.put(result.name(), result);
    }

    @Override
    public void close() {}

    /** Returns the run, or empty until it has a result. */
    public Optional<RunInfo> getRun() {
        return Optional.ofNullable(run).filter(startedRun -> !results.isEmpty());
    }

    private Optional<Result> findComplete(String name) {
        return Optional.ofNullable(results.get(name)).filter(Result::isComplete);
    }

    private Optional<Result> findComplete(String prefix, Direction direction) {
        return findComplete(prefix + Names.of(direction));
    }

    /** Returns the TCP throughput in bit/s, or NaN if it was not measured. */
    public double getTcpBitrate(Direction direction) {
        return findComplete("tcp-", direction).map(LinkCheck::getBitrate).orElse(Double.NaN);
    }

    private static double getBitrate(Result result) {
        return 1e6 * result.number(Column.BANDWIDTH_MBIT_S);
    }

    /** Returns the minimum idle round-trip time, or NaN if it was not measured. */
    public double getIdleRoundTripUs() {
        return findComplete("idle").map(result -> result.number(Column.MIN_US)).orElse(Double.NaN);
    }

    /** Returns the longest resolved duration of the TCP tests, or 0 if there is none. */
    public long getTcpDurationNs() {
        return streamTcpResults()
                .map(result -> result.options().get(Options.DURATION.name()))
                .filter(Objects::nonNull)
                .mapToLong(Units::parseDurationNs)
                .max()
                .orElse(0);
    }

    private Stream<Result> streamTcpResults() {
        return DIRECTIONS.stream().flatMap(direction -> findComplete("tcp-", direction).stream());
    }

    public boolean isBelowExpected() {
        return DIRECTIONS.stream().anyMatch(direction -> getTcpBitrate(direction) < MIN_PASS_RATIO * expectedBitrate);
    }

    public static String describeDirection(Direction direction) {
        return direction == Direction.FORWARD ? "Client to server" : "Server to client";
    }

    public String describeHosts() {
        Result sample = results.values().stream()
                .filter(result -> result.has(Column.INTERFACE))
                .findFirst()
                .orElse(results.values().iterator().next());
        return "Client " + describeHost(sample, Column.CLIENT_HOST, Side.CLIENT) + ", server "
                + describeHost(sample, Column.SERVER_HOST, Side.SERVER);
    }

    private static String describeHost(Result result, Column column, Side side) {
        String address = Text.toPrintable(result.facts().getOrDefault(Fact.ADDRESS.getKey(side), ""));
        return Text.truncateStart(result.text(column), 64) + (address.isEmpty() ? "" : " (" + address + ")");
    }

    public List<Row> listPathRows() {
        OptionalDouble mtu = results.values().stream()
                .filter(result -> result.has(Column.PATH_MTU))
                .mapToDouble(result -> result.number(Column.PATH_MTU))
                .min();
        String device = streamTcpResults()
                .filter(result -> result.has(Column.INTERFACE))
                .findFirst()
                .map(result -> ", on " + result.text(Column.INTERFACE))
                .orElse("");
        String mtuText = mtu.isPresent() ? Math.round(mtu.getAsDouble()) + " bytes" + device : "-";
        return List.of(
                createRoundTripRow("Round trip, idle", "idle"),
                createRoundTripRow("Round trip, loaded", "loaded"),
                new Row("Path MTU", List.of(mtuText)));
    }

    private Row createRoundTripRow(String label, String name) {
        return new Row(
                label,
                List.of(findComplete(name)
                        .map(result -> Units.formatMicros(result.number(Column.P50_US)) + " (median), "
                                + Units.formatMicros(result.number(Column.MAX_US)) + " (max)")
                        .orElse("-")));
    }

    public List<Row> listDirectionRows() {
        return List.of(
                createDirectionRow("TCP", "tcp-", LinkCheck::formatTcpRate),
                createDirectionRow("TCP, bidirectional", "loaded/load/", result -> Bitrates.format(getBitrate(result))),
                createDirectionRow("UDP loss", "udp-", LinkCheck::formatLoss),
                createDirectionRow("UDP jitter", "udp-", LinkCheck::formatJitter));
    }

    private static String formatTcpRate(Result result) {
        double retransmitPercent = result.number(Column.RETRANSMIT_PERCENT);
        return Bitrates.format(getBitrate(result))
                + (retransmitPercent > 0 ? ", " + formatPercent(retransmitPercent) + " retrans" : "");
    }

    private static String formatJitter(Result result) {
        return result.has(Column.JITTER_US) ? Units.formatMicros(result.number(Column.JITTER_US)) : "-";
    }

    private Row createDirectionRow(String label, String prefix, Function<Result, String> cell) {
        return new Row(
                label,
                DIRECTIONS.stream()
                        .map(direction ->
                                findComplete(prefix, direction).map(cell).orElse("-"))
                        .toList());
    }

    /** Formats the loss on the path. Drops in the receiving socket are excluded; a note reports them. */
    private static String formatLoss(Result result) {
        double lost = result.number(Column.LOST)
                - (result.has(Column.RECEIVER_DROPS) ? result.number(Column.RECEIVER_DROPS) : 0);
        double offered = result.number(Column.TARGET_RATE_MSG_S) * result.number(Column.SIZE) * Byte.SIZE;
        return Double.isNaN(lost)
                ? "-"
                : formatPercent(100 * lost / result.number(Column.SENT)) + " at " + Bitrates.format(offered);
    }

    private static String formatPercent(double percent) {
        return Decimals.formatSignificant(percent, 2) + "%";
    }

    /** Returns the failures, then the notes. Tests with the same text share a line. */
    public List<String> listRemarks() {
        Map<String, List<String>> namesByRemark = new LinkedHashMap<>();
        BiConsumer<Result, String> addRemark = (result, text) ->
                namesByRemark.computeIfAbsent(text, _ -> new ArrayList<>()).add(result.name());
        for (Result result : results.values()) {
            if (result.status() != Status.OK) {
                addRemark.accept(result, " " + result.text(Column.STATUS) + ": " + result.text(Column.REASON));
            }
        }
        results.values().forEach(result -> result.getWarnings().forEach(note -> addRemark.accept(result, ": " + note)));
        return namesByRemark.entrySet().stream()
                .map(remark -> String.join(", ", remark.getValue()) + remark.getKey())
                .toList();
    }

    public List<String> describeBottlenecks() {
        return DIRECTIONS.stream()
                .map(direction -> describeDirection(direction)
                        + findComplete("tcp-", direction)
                                .map(result -> result.has(Column.LIMITED_BY)
                                        ? ", " + result.describeLimit() + "."
                                        : ": no single bottleneck was identified.")
                                .orElse(" was not measured."))
                .toList();
    }

    public boolean passes() {
        return DIRECTIONS.stream().allMatch(direction -> getTcpBitrate(direction) >= MIN_PASS_RATIO * expectedBitrate);
    }

    /** Returns the verdict line, or empty if there is no expected bitrate. */
    public Optional<String> formatVerdict() {
        if (Double.isNaN(expectedBitrate)) {
            return Optional.empty();
        }
        List<String> percentages = DIRECTIONS.stream()
                .map(direction -> Double.isNaN(getTcpBitrate(direction))
                        ? "unknown"
                        : (long) (100 * getTcpBitrate(direction) / expectedBitrate) + "%")
                .toList();
        return Optional.of((passes() ? "PASS" : isBelowExpected() ? "FAIL" : "NO VERDICT") + ": of "
                + Bitrates.format(expectedBitrate) + ", " + percentages.get(0) + " to the server and "
                + percentages.get(1) + " from it; 90% is required.");
    }
}
