package perftest.spec;

/** The user's input is invalid. The message names the cause in one line. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InputException(String message) {
        super(message);
    }

    public InputException(String context, Throwable cause) {
        super(context + ": " + Failure.describe(cause), cause);
    }

    /** Returns a copy whose message is prefixed with {@code location}. */
    public InputException at(String location) {
        return new InputException(location + ": " + getMessage());
    }
}
