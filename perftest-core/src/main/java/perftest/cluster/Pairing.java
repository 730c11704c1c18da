package perftest.cluster;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The values of {@code --pairs}: which pairs run, and which run concurrently. */
public enum Pairing {
    ALL,
    RING,
    INCAST,
    OUTCAST;

    /** Returns whether there is a single round, whose pairs all include host 0. */
    public boolean sharesHost() {
        return this == INCAST || this == OUTCAST;
    }

    int countPairs(int hostCount) {
        return this == ALL ? hostCount * (hostCount - 1) : this == RING ? hostCount : hostCount - 1;
    }

    int countRounds(int hostCount) {
        return this == ALL ? 2 * (hostCount + hostCount % 2 - 1) : this == RING ? 2 + hostCount % 2 : 1;
    }

    List<HostPair> listPairs(int hostCount, int round) {
        return switch (this) {
            case ALL ->
                streamRoundRobinPairs(hostCount, round / 2)
                        .map(pair -> round % 2 == 0 ? pair : pair.reversed())
                        .toList();
            case RING ->
                IntStream.range(0, hostCount)
                        .filter(host -> round == (hostCount % 2 == 1 && host == hostCount - 1 ? 2 : host % 2))
                        .mapToObj(host -> new HostPair(host, (host + 1) % hostCount))
                        .toList();
            case INCAST ->
                IntStream.range(1, hostCount)
                        .mapToObj(host -> new HostPair(host, 0))
                        .toList();
            case OUTCAST ->
                IntStream.range(1, hostCount)
                        .mapToObj(host -> new HostPair(0, host))
                        .toList();
        };
    }

    /** The circle method: one index is fixed and the others rotate. With an odd count, its partner is idle. */
    private static Stream<HostPair> streamRoundRobinPairs(int hostCount, int rotation) {
        int circleSize = hostCount + hostCount % 2 - 1;
        return IntStream.rangeClosed(0, circleSize / 2)
                .mapToObj(step -> new HostPair(
                        (rotation + step) % circleSize,
                        step == 0 ? circleSize : (rotation - step + circleSize) % circleSize))
                .filter(pair -> pair.server() < hostCount);
    }
}
