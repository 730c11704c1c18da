package perftest.session;

import perftest.spec.Failure;

/** A test transfers no data although both ends are alive. The measurements before the stall are valid. */
final class StallException extends Failure {
    private static final long serialVersionUID = 1L;

    StallException(String message) {
        super(message);
    }
}
