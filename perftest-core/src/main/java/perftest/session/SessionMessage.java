package perftest.session;

import static perftest.control.Protocol.requireRange;

import java.util.List;
import java.util.Map;
import perftest.control.Channel;
import perftest.control.Protocol;
import perftest.control.SessionId;
import perftest.platform.cpu.CpuList;
import perftest.session.cpu.HostCpus;
import perftest.spec.Failure;
import perftest.spec.SkipException;
import perftest.text.Text;
import perftest.text.Units;

/**
 * The messages between a client and a server after the handshake. {@code docs/protocol.md} gives their order. Each
 * constructor checks what can be checked without the test's plan, so an invalid message is never decoded.
 */
public sealed interface SessionMessage
        permits SessionMessage.Hello,
                SessionMessage.Queued,
                SessionMessage.Welcome,
                SessionMessage.Refused,
                SessionMessage.TestRequest,
                SessionMessage.PathOffer,
                SessionMessage.PathChoice,
                SessionMessage.Step,
                SessionMessage.Ready,
                SessionMessage.Activity,
                SessionMessage.Failed,
                SessionMessage.Done,
                SessionMessage.Closed,
                SessionMessage.Bye,
                FlowMessage {
    /** A peer's text may be printed, so its control characters are replaced. */
    Protocol<SessionMessage> PROTOCOL = new Protocol<>(SessionMessage.class, 128 << 10, Text::toPrintable);

    record Hello(String bootId, boolean codeIsWarm) implements SessionMessage {}

    record Queued() implements SessionMessage {}

    record Welcome(SessionId id, boolean sameMachine, long maxTestNs, HostCpus cpus, Map<String, String> machine)
            implements SessionMessage {
        public Welcome {
            requireRange("maxTestNs", maxTestNs, 1, Units.UNLIMITED);
        }
    }

    record Refused(String reason) implements SessionMessage {}

    /**
     * @param spareNs how much longer than planned each trial may take
     * @param device the client's {@code -d}; empty for none
     * @param cpusAreChosen whether perftest, not the user, chose {@code cpus}; a server that cannot pin ignores them
     * @param isWarmUp whether the test only warms up the code for the next one
     */
    record TestRequest(
            Map<String, String> options,
            long plannedNs,
            long spareNs,
            String device,
            CpuList cpus,
            boolean cpusAreChosen,
            boolean cpuOversubscribed,
            boolean isWarmUp)
            implements SessionMessage {
        public TestRequest {
            requireRange("plannedNs", plannedNs, 0, Units.UNLIMITED);
            requireRange("spareNs", spareNs, 0, Units.UNLIMITED);
        }
    }

    /** @param interfaces the server's interface names, by their addresses in hexadecimal */
    record PathOffer(int port, Map<String, String> interfaces) implements SessionMessage {
        static final int MAX_ADDRESSES = 200;

        public PathOffer {
            requireRange("port", port, 1, 65_535);
            requireRange("addressCount", interfaces.size(), 0, MAX_ADDRESSES);
        }
    }

    record PathChoice(List<Pair> paths) implements SessionMessage {
        static final int MAX_PATHS = 100;

        /** Two addresses in hexadecimal. An empty {@code target} is the address of the control connection. */
        public record Pair(String source, String target) {}

        public PathChoice {
            requireRange("pathCount", paths.size(), 1, MAX_PATHS);
        }
    }

    /** One step of a transport's set-up. */
    record Step(List<Long> numbers) implements SessionMessage {
        public Step {
            requireRange("numberCount", numbers.size(), 0, 256);
            numbers.forEach(number -> requireRange("number", number, 0, Long.MAX_VALUE));
        }
    }

    record Ready() implements SessionMessage {}

    /** Precedes each heartbeat of a test, for the peer's {@link Watchdog}. */
    record Activity(List<Integer> sentCounts, long starvedHeartbeats) implements SessionMessage, Channel.Notification {
        public Activity {
            requireRange("starvedHeartbeats", starvedHeartbeats, 0, Integer.MAX_VALUE);
        }
    }

    record Failed(String reason, boolean skipped, boolean stalled) implements SessionMessage {
        static Failed of(Failure failure) {
            return new Failed(
                    Failure.describe(failure), failure instanceof SkipException, failure instanceof StallException);
        }

        Failure toServerFailure() {
            return skipped ? new SkipException(reason) : new ServerFailure(reason, stalled);
        }
    }

    /** The client ends every test with this, whatever its outcome, and the server answers with {@link Closed}. */
    record Done(boolean completed) implements SessionMessage {}

    /** @param overlapped whether another client's test ran at the same time */
    record Closed(PeerReport report, boolean overlapped) implements SessionMessage {}

    record Bye() implements SessionMessage {}
}
