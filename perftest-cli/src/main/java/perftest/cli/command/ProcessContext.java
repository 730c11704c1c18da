package perftest.cli.command;

import java.util.Map;
import perftest.measure.Clock;

/** What a command reads from its process: the environment variables, and the clock of its timeouts. */
public record ProcessContext(Map<String, String> environment, Clock timeoutClock) {
    /** For a command that must not depend on the user's environment. */
    static final ProcessContext EMPTY = new ProcessContext(Map.of(), Clock.SYSTEM);
}
