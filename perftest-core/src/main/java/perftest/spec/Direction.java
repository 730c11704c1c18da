package perftest.spec;

import java.util.List;

/** The values of {@code --direction}. */
public enum Direction {
    FORWARD(Side.CLIENT),
    REVERSE(Side.SERVER),
    BOTH(Side.CLIENT, Side.SERVER);

    private final Side first;
    private final Side last;

    Direction(Side... initiators) {
        first = initiators[0];
        last = initiators[initiators.length - 1];
    }

    /** Returns the initiator of each flow. */
    public List<Side> initiators() {
        return first == last ? List.of(first) : List.of(first, last);
    }

    public static Direction of(Side initiator) {
        return initiator == Side.CLIENT ? FORWARD : REVERSE;
    }
}
