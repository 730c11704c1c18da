package perftest.spec;

/** A test is not applicable to these settings or machines. The message gives the reason. */
public final class SkipException extends Failure {
    private static final long serialVersionUID = 1L;

    public SkipException(String reason) {
        super(reason);
    }
}
