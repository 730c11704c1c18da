package perftest.cli.console;

/** The exit codes. */
public enum ExitCode {
    OK(0),
    FAILED(1),
    INVALID_INPUT(2),
    BOUND_MISSED(3),
    INTERRUPTED(130);

    public final int code;

    ExitCode(int code) {
        this.code = code;
    }
}
