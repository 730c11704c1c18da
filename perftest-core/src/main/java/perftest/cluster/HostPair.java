package perftest.cluster;

import perftest.analysis.PairMatrix;
import perftest.result.Result;
import perftest.spec.Column;

/** Two hosts, by rank. */
public record HostPair(int client, int server) {
    int getIndex() {
        return PairMatrix.getIndex(client, server);
    }

    HostPair reversed() {
        return new HostPair(/* client= */ server, /* server= */ client);
    }

    static HostPair of(Result result) {
        return new HostPair((int) result.number(Column.CLIENT_RANK), (int) result.number(Column.SERVER_RANK));
    }
}
