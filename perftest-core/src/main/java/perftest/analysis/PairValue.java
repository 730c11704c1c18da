package perftest.analysis;

import perftest.measure.Fact;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Action;
import perftest.spec.Column;
import perftest.spec.Direction;
import perftest.spec.TestType;
import perftest.text.Names;

/**
 * The result of one host pair in one test, compact enough to keep for a million pairs.
 *
 * @param from the rank of the host that sends the payload, or that starts the ping-pong
 * @param value in the test's {@code trial_metric}; NaN unless it was measured
 * @param lossPercent the path's loss or TCP's retransmissions; 0 if neither was measured
 * @param fillsQueue whether the loss may be only the overflow of a queue that the stream itself filled
 * @param withinHost whether the traffic used the loopback interface
 * @param limitedBySetup whether a small receive buffer or the NIO fallback limited the value, which is then not evaluated
 * @param reason why it was not measured
 */
public record PairValue(
        int from,
        int to,
        double value,
        double lossPercent,
        boolean fillsQueue,
        boolean withinHost,
        boolean limitedBySetup,
        Mark mark,
        String reason) {
    public enum Mark {
        USUAL,
        OUTLIER,
        /** It was an outlier, but not when it was retested in isolation. */
        CLEARED,
        UNJUDGED,
        FAILED,
        SKIPPED
    }

    public static PairValue of(Result result) {
        boolean fromServer = isFromServer(result);
        return new PairValue(
                (int) result.number(fromServer ? Column.SERVER_RANK : Column.CLIENT_RANK),
                (int) result.number(fromServer ? Column.CLIENT_RANK : Column.SERVER_RANK),
                result.has(Column.TRIAL_METRIC) && !result.isPartial()
                        ? result.number(Column.parseNumeric(result.text(Column.TRIAL_METRIC)))
                        : Double.NaN,
                computeLossPercent(result),
                result.text(Column.LIMITED_BY).equals(Bottleneck.Cause.PATH.getKey()),
                result.text(Column.INTERFACE).equals("lo"),
                result.text(Column.LIMITED_BY).equals(Bottleneck.Cause.RECEIVE_BUFFER.getKey())
                        || result.facts().keySet().stream().anyMatch(key -> key.endsWith(Fact.IO_FALLBACK.getKey())),
                classifyResult(result),
                result.text(Column.REASON).intern());
    }

    private static boolean isFromServer(Result result) {
        boolean isGet =
                Names.parse("test", result.text(Column.TEST), TestType.values()).action() == Action.GET;
        return result.text(Column.DIRECTION).equals(Names.of(Direction.REVERSE)) != isGet;
    }

    private static double computeLossPercent(Result result) {
        if (result.has(Column.REORDERED)) {
            double dropped = result.has(Column.RECEIVER_DROPS) ? result.number(Column.RECEIVER_DROPS) : 0;
            return 100 * Math.max(0, result.number(Column.LOST) - dropped) / result.number(Column.SENT);
        }
        return result.has(Column.RETRANSMIT_PERCENT) ? result.number(Column.RETRANSMIT_PERCENT) : 0;
    }

    private static Mark classifyResult(Result result) {
        if (result.status() != Status.OK) {
            return result.status() == Status.FAILED ? Mark.FAILED : Mark.SKIPPED;
        } else if (result.isPartial()) {
            return Mark.UNJUDGED;
        } else if (result.text(Column.OUTLIER).equals("no")) {
            return result.has(Column.ALONE_FIGURE) ? Mark.CLEARED : Mark.USUAL;
        }
        return result.has(Column.OUTLIER) ? Mark.OUTLIER : Mark.UNJUDGED;
    }

    public boolean isComparable() {
        return isMeasured() && !limitedBySetup;
    }

    public boolean isMeasured() {
        return value > 0;
    }
}
