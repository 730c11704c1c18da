package perftest.session;

import perftest.plan.FlowPlan;
import perftest.transport.Route;

/** Receives a server's events on the server's threads. Its methods must not block, because a client is waiting. */
public interface ServerLog {
    ServerLog NONE = new ServerLog() {};

    default void note(String line) {}

    /** Called when the last active session of a server with {@link ServerOptions#keep} ends, before the next starts. */
    default void sessionEnded() {}

    /** Called for each flow of a test. */
    default void flowStarted(FlowPlan flow, Route route) {}
}
