package perftest.control;

import perftest.spec.Failure;

/** The peer disconnected, timed out or violated the protocol, which ends the session. */
public final class PeerLostException extends Failure {
    private static final long serialVersionUID = 1L;

    public PeerLostException(String message) {
        super(message);
    }
}
