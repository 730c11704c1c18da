package perftest.cluster;

import perftest.control.Handshake;
import perftest.session.EndOptions;

/**
 * This process's rank in a launcher's job.
 *
 * @param token the secret that the job's ranks share; may be empty
 */
public record JobRank(int rank, int size, String token) {
    public static final int COORDINATOR = 1;

    Handshake createHandshake(String peerName, EndOptions options) {
        return new Handshake("a job of " + size + " ranks", token, peerName, options.timeoutClock, options.timeoutNs);
    }
}
