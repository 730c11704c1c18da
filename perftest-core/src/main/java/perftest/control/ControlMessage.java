package perftest.control;

import perftest.text.Text;
import perftest.text.Units;

/** The messages of a {@link Channel} itself and of the {@link Handshake}, which every {@link Protocol} includes. */
public sealed interface ControlMessage {
    record Heartbeat() implements ControlMessage {}

    record Stopping() implements ControlMessage {}

    /** @param nonce empty if the acceptor has no token */
    record Challenge(String realm, String nonce, long timeoutNs) implements ControlMessage {
        public Challenge {
            realm = Text.toPrintable(realm);
            Protocol.requireRange("timeoutNs", timeoutNs, 1, Units.UNLIMITED);
        }
    }

    /** @param nonce empty if the acceptor need not prove that it has the token */
    record Response(String proof, String nonce, long timeoutNs) implements ControlMessage {
        public Response {
            Protocol.requireRange("timeoutNs", timeoutNs, 1, Units.UNLIMITED);
        }
    }

    record Accepted(String proof) implements ControlMessage {}

    record Refused(String reason) implements ControlMessage {
        public Refused {
            reason = Text.toPrintable(reason);
        }
    }
}
