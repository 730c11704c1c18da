package perftest.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.spec.LatencyKind;
import perftest.text.Names;

/** The pairs of one result name. */
public final class PairMatrix {
    public static final int MAX_HOSTS = 1024;

    public final String name;
    public final List<PairValue> pairs = new ArrayList<>();

    /** Names by rank. */
    public final SortedMap<Integer, String> hosts = new TreeMap<>();

    private final BitSet present = new BitSet();
    private Column metric = Column.MEAN_US;
    private String latencyKind = "";
    private boolean isLossRetransmission;
    private long boundedCount;
    private long missedCount;
    private @Nullable Result total;

    public PairMatrix(String name) {
        this.name = name;
    }

    /** Returns a unique index for the ranks {@code client} and {@code server}. */
    public static int getIndex(int client, int server) {
        return client * MAX_HOSTS + server;
    }

    private static int getIndex(Result result) {
        if (Math.max(result.number(Column.CLIENT_RANK), result.number(Column.SERVER_RANK)) >= MAX_HOSTS) {
            throw new InputException(result.getTitle() + ": a rank exceeds the maximum of " + (MAX_HOSTS - 1));
        }
        return getIndex((int) result.number(Column.CLIENT_RANK), (int) result.number(Column.SERVER_RANK));
    }

    public boolean has(Result pair) {
        return present.get(getIndex(pair));
    }

    public void add(Result result) {
        if (result.isTotal()) {
            total = result;
            return;
        }
        present.set(getIndex(result));
        boundedCount += result.has(Column.VERDICT) ? 1 : 0;
        missedCount += result.has(Column.MISSED) ? 1 : 0;
        pairs.add(PairValue.of(result));
        hosts.putIfAbsent((int) result.number(Column.CLIENT_RANK), result.text(Column.CLIENT_HOST));
        hosts.putIfAbsent((int) result.number(Column.SERVER_RANK), result.text(Column.SERVER_HOST));
        if (result.has(Column.TRIAL_METRIC)) {
            metric = Column.parseNumeric(result.text(Column.TRIAL_METRIC));
            latencyKind = result.text(Column.LATENCY_KIND);
            isLossRetransmission = !result.has(Column.REORDERED);
        }
    }

    /** Returns the number of pairs that have a verdict. */
    public long getBoundedCount() {
        return boundedCount;
    }

    public long getMissedCount() {
        return missedCount;
    }

    public Column getMetric() {
        return metric;
    }

    public boolean isOneWay() {
        return latencyKind.equals(Names.of(LatencyKind.HALF_RTT));
    }

    /** Returns whether the loss values are TCP retransmissions. */
    boolean isLossRetransmission() {
        return isLossRetransmission;
    }

    /** Summarizes the pairs' bounds, if any. A test with unevaluated pairs may be incomplete, so it does not pass. */
    Optional<String> summarizeBounds() {
        if (boundedCount == 0) {
            return Optional.empty();
        } else if (missedCount > 0) {
            return Optional.of("FAIL: a bound is missed by " + missedCount + " of " + boundedCount + " pairs");
        }
        return Optional.of(
                pairs.stream().anyMatch(pair -> pair.mark() == PairValue.Mark.UNJUDGED)
                        ? "no bound is missed by the pairs that ran"
                        : "pass: every bound is met");
    }

    public Optional<Result> getTotal() {
        return Optional.ofNullable(total);
    }

    public String getHostName(int rank) {
        return hosts.getOrDefault(rank, "");
    }

    public String describe(PairValue pair) {
        return getHostName(pair.from()) + " → " + getHostName(pair.to());
    }

    /** Returns the comparable pairs: those between hosts, unless there are none. */
    public List<PairValue> getComparablePairs() {
        List<PairValue> measured =
                pairs.stream().filter(PairValue::isComparable).toList();
        List<PairValue> betweenHosts =
                measured.stream().filter(pair -> !pair.withinHost()).toList();
        return betweenHosts.isEmpty() ? measured : betweenHosts;
    }
}
