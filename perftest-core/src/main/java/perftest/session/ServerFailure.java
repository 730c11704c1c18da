package perftest.session;

import perftest.spec.Failure;

/** A failure that the server has reported. */
final class ServerFailure extends Failure {
    private static final long serialVersionUID = 1L;

    final boolean stalled;

    ServerFailure(String reason, boolean stalled) {
        super("on the server: " + reason);
        this.stalled = stalled;
    }
}
