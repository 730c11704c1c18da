package perftest.control;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.util.Optional;
import java.util.function.UnaryOperator;
import perftest.control.ControlMessage.Accepted;
import perftest.control.ControlMessage.Challenge;
import perftest.control.ControlMessage.Refused;
import perftest.control.ControlMessage.Response;
import perftest.measure.Clock;
import perftest.measure.Deadline;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * The challenge/response exchange between the preamble and the {@link Channel}. It runs on the caller's thread within
 * one {@code timeoutNs}, so an unauthenticated peer gets no channel and none of its other messages is decoded. A broken
 * connection throws {@link PeerLostException}, and the caller closes the socket.
 *
 * @param realm names what the port belongs to, such as "a server"; a proof for one realm is invalid in another
 * @param token an acceptor with an empty one accepts every peer
 * @param peerName the subject of error messages
 */
public record Handshake(String realm, String token, String peerName, Clock clock, long timeoutNs) {
    private static final int NONCE_BYTES = 32;
    private static final Protocol<ControlMessage> PROTOCOL =
            new Protocol<>(ControlMessage.class, 4096, UnaryOperator.identity());

    /** The acceptor refused the connection, or is not the expected one. A retry would fail too. */
    public static final class RefusedException extends Failure {
        private static final long serialVersionUID = 1L;

        public RefusedException(String peerName, String reason) {
            super(peerName + " refused the connection: " + reason);
        }
    }

    /** Returns empty if the peer's proof is invalid; the caller then calls {@link #refuse}. */
    public Optional<Timeouts> accept(SocketChannel socket) {
        Deadline deadline = Deadline.after(clock, timeoutNs);
        String nonce = token.isEmpty() ? "" : AuthToken.generateRandomHex(NONCE_BYTES);
        send(socket, new Challenge(realm, nonce, timeoutNs));
        Response response = receive(socket, Response.class, deadline);
        if (!nonce.isEmpty() && !AuthToken.isValidProof(getKey("connector"), nonce, response.proof())) {
            return Optional.empty();
        }
        send(socket, new Accepted(createProof("acceptor", response.nonce())));
        return Optional.of(new Timeouts(clock, timeoutNs, response.timeoutNs(), 0));
    }

    /** Sends {@code reason} and closes {@code socket}, instead of {@link #accept} or after it has returned empty. */
    public static void refuse(SocketChannel socket, String reason) {
        try (socket) {
            send(socket, new Refused(reason));
        } catch (IOException alreadyClosed) {
            return;
        }
    }

    /**
     * @param mutual whether the acceptor must prove that it has the token too
     * @throws RefusedException if either end's proof is invalid, or the acceptor called {@link #refuse}
     */
    public Timeouts connect(SocketChannel socket, boolean mutual) {
        Deadline deadline = Deadline.after(clock, timeoutNs);
        Challenge challenge = receive(socket, Challenge.class, deadline);
        if (!challenge.realm().equals(realm)) {
            throw new RefusedException(peerName, "this port belongs to " + challenge.realm() + ", not to " + realm);
        }
        String nonce = mutual ? AuthToken.generateRandomHex(NONCE_BYTES) : "";
        send(socket, new Response(createProof("connector", challenge.nonce()), nonce, timeoutNs));
        Accepted accepted = receive(socket, Accepted.class, deadline);
        if (mutual && !AuthToken.isValidProof(getKey("acceptor"), nonce, accepted.proof())) {
            throw new RefusedException(peerName, "it has a different token");
        }
        return new Timeouts(clock, timeoutNs, challenge.timeoutNs(), 0);
    }

    private String createProof(String role, String nonce) {
        return nonce.isEmpty() ? "" : AuthToken.computeProof(getKey(role), nonce);
    }

    /** Includes {@code role}, so that a peer cannot reflect a proof. */
    private String getKey(String role) {
        return role + " of " + realm + "\0" + token;
    }

    private static void send(SocketChannel socket, ControlMessage message) {
        try {
            socket.socket().getOutputStream().write(PROTOCOL.encode(message));
        } catch (IOException reportedByTheNextRead) {
            return;
        }
    }

    private <T extends ControlMessage> T receive(SocketChannel socket, Class<T> expected, Deadline deadline) {
        try {
            Object message = PROTOCOL.read(new TimeoutInputStream(socket.socket(), deadline));
            if (message instanceof Refused(String reason) && expected != Response.class) {
                throw new RefusedException(peerName, reason);
            } else if (!expected.isInstance(message)) {
                throw new ProtocolException("expected " + expected.getSimpleName());
            }
            return expected.cast(message);
        } catch (SocketTimeoutException e) {
            throw new PeerLostException(
                    peerName + " was silent for " + Units.formatDuration(timeoutNs) + " during hello");
        } catch (ProtocolException e) {
            throw new PeerLostException(peerName + " violated the protocol (" + e.getMessage() + ") during hello");
        } catch (IOException e) {
            throw new PeerLostException(peerName + " closed the connection during hello");
        }
    }

    /** Omits the token. */
    @Override
    public String toString() {
        return "handshake with " + peerName;
    }
}
