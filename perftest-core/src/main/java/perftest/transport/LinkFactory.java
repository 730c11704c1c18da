package perftest.transport;

/** Creates links from one specialized copy of the per-message code. */
public interface LinkFactory {
    /** Takes ownership of {@code medium}, even on failure. */
    Link open(Medium medium, WaitContext waitContext);
}
