package perftest.session;

import static java.util.Objects.requireNonNull;

import java.net.InetSocketAddress;
import perftest.control.Channel;
import perftest.control.SessionId;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.platform.jvm.WarmedLoaders;
import perftest.session.SessionMessage.Done;
import perftest.session.SessionMessage.Failed;
import perftest.session.SessionMessage.Ready;
import perftest.spec.Failure;
import perftest.spec.Role;
import perftest.spec.Side;
import perftest.spi.MessageTransportProvider;
import perftest.spi.TransportProvider;
import perftest.text.Units;
import perftest.transport.Transport;
import perftest.transport.plugin.PluginTransport;

/**
 * One end's view of the negotiated parameters of a session.
 *
 * @param sameMachine whether both ends share CPUs and memory
 * @param maxTestNs the server's {@code --max-duration}
 */
record Session(
        Side side,
        EndOptions options,
        Channel<SessionMessage> control,
        SessionId id,
        InetSocketAddress local,
        InetSocketAddress remote,
        long heartbeatNs,
        boolean sameMachine,
        long maxTestNs,

        WarmedLoaders warmCode) {
    /** The time that a cold JVM may take to load a test's classes. */
    private static final long CLASS_LOADING_NS = 8 * Units.SECOND_NS;

    /** The cost of faulting in new pages on a machine that must reclaim them first. */
    private static final int PAGE_FAULT_NS_PER_BYTE = 20;

    /** The client has cancelled the test during its set-up. */
    static final class CancelledException extends Failure {
        private static final long serialVersionUID = 1L;

        CancelledException() {
            super("the client cancelled the test");
        }
    }

    Transport getTransport(FlowPlan flow) {
        TransportProvider provider = requireNonNull(flow.transport().provider());
        if (provider instanceof Transport builtIn) {
            return builtIn;
        } else if (provider instanceof MessageTransportProvider plugin) {
            return new PluginTransport(
                    flow.transportName(), plugin, flow.transportOptions(), local.getAddress(), remote.getAddress());
        }
        throw new Failure("transport " + flow.transportName() + " does not implement MessageTransportProvider");
    }

    /** Receives the next message of a set-up. */
    <T extends SessionMessage> T receive(Class<T> expected) {
        return expect(control.receive(), expected);
    }

    /** Either end may cancel a set-up where the other expects its next step. */
    <T extends SessionMessage> T expect(SessionMessage message, Class<T> expected) {
        if (message instanceof Failed failed && side == Side.CLIENT) {
            throw failed.toServerFailure();
        } else if (message instanceof Done && side == Side.SERVER) {
            throw new CancelledException();
        }
        return control.expect(message, expected);
    }

    int getServerPort() {
        return (side == Side.SERVER ? local : remote).getPort();
    }

    /** Called by a client between tests: sends the last test's failure to the server's log. */
    void reportFailure(Failure failure) {
        if (!(failure instanceof ServerFailure) && !control.isLost()) {
            control.send(Failed.of(failure));
            // Waiting for the reply keeps a series of failing tests from flooding the server.
            control.expect(control.receiveWithTimeout(), Ready.class);
        }
    }

    /**
     * Returns the run phase's timeout. It ends the session, so it exceeds the watchdog's, which fails only the test.
     */
    long getRunLimitNs(TestPlan testPlan) {
        return Math.min(Units.UNLIMITED, maxTestNs + Watchdog.getGraceNs(testPlan.flows()) + options.timeoutNs);
    }

    /** Returns the timeout for both ends to set a test up, or to verify and release it. */
    long getSetUpLimitNs(TestPlan testPlan) {
        long bytes = 2
                * testPlan.flows().stream()
                        .mapToLong(flow -> ResourceBudget.getBufferBytes(flow, Role.INITIATOR))
                        .sum();
        // A step's own timeout must expire first, since it can name the cause. Each connection adds round trips.
        double waitsNs = options.timeoutNs
                * (2
                        + 0.1 * (testPlan.getThreadCount() - 1)
                        + 0.001 * (testPlan.getSocketCount() - testPlan.getThreadCount()));
        long limitNs = (long) Math.min(
                (double) Units.UNLIMITED, CLASS_LOADING_NS + waitsNs + (double) bytes * PAGE_FAULT_NS_PER_BYTE);
        return limitNs - limitNs % Units.SECOND_NS;
    }
}
