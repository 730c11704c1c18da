package perftest.control;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.io.AsyncOutputWriter;
import perftest.measure.Clock;
import perftest.measure.Deadline;
import perftest.platform.jvm.DaemonThreads;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * Exchanges the messages of a {@link Protocol} over a pair of streams. Both ends send heartbeats, so silence for the
 * timeout means that the peer is dead or frozen. The reader, the writer and the timer are platform threads: a virtual
 * thread's carrier could inherit the affinity of a measuring thread that spins.
 */
public final class Channel<M> implements AutoCloseable {
    private static final int MAX_QUEUED_MESSAGES = 16;

    /** Marks a message that goes only to the monitors, and is not queued for {@link #receive}. */
    public interface Notification {}

    /** Callbacks on the channel's threads, which must not block. */
    public interface Monitor<M> {
        /** May send a message with this end's progress. No call follows the monitor's removal. */
        default void onHeartbeat() {}

        default void onMessage(M message) {}

        default void onPeerStopping() {}

        /** Also follows a local {@link #close} or {@link #abort}. */
        default void onLoss(PeerLostException cause) {}
    }

    /** @param connection closing it must not block, and should end a blocked read or write */
    public record Streams(InputStream in, OutputStream out, AutoCloseable connection) {
        public static Streams of(SocketChannel channel) {
            try {
                Socket socket = channel.socket();
                socket.setSoTimeout(0);
                socket.setTcpNoDelay(true);
                return new Streams(socket.getInputStream(), socket.getOutputStream(), channel);
            } catch (IOException e) {
                CloseHelper.quietClose(channel);
                throw new PeerLostException("the control connection is closed: " + Failure.describe(e));
            }
        }
    }

    private record Phase(String name, Deadline deadline) {}

    private final Protocol<M> protocol;
    private final Streams streams;
    private final String peerName;
    private final Timeouts timeouts;
    private final Clock clock;
    private final AsyncOutputWriter writer;

    /** An empty element follows the last message. */
    private final BlockingQueue<Optional<M>> inbox = new LinkedBlockingQueue<>();

    private final CountDownLatch ended = new CountDownLatch(1);
    private final AtomicReference<@Nullable PeerLostException> loss = new AtomicReference<>();
    private volatile Deadline silenceDeadline;
    private volatile Phase phase;
    private volatile boolean peerStopping;
    private volatile List<Monitor<M>> monitors = List.of();

    /** @param peerName the subject of error messages, such as "the server" */
    public Channel(Protocol<M> protocol, Streams streams, String peerName, Timeouts timeouts) {
        this.protocol = protocol;
        this.streams = streams;
        this.peerName = peerName;
        this.timeouts = timeouts;
        clock = timeouts.clock();
        silenceDeadline = Deadline.after(clock, timeouts.timeoutNs() + timeouts.startupNs());
        phase = new Phase("", Deadline.after(clock, Units.UNLIMITED));
        writer = new AsyncOutputWriter(streams.out(), () -> true);
    }

    /** Starts reading and the heartbeats. Set a monitor first if it must get every {@link Notification}. */
    public Channel<M> start() {
        Deadline firstHeartbeat = Deadline.after(clock, timeouts.getHeartbeatIntervalNs());
        try {
            DaemonThreads.start("perftest-control", this::readMessages);
            DaemonThreads.start("perftest-heartbeat", () -> runTimer(firstHeartbeat));
            return this;
        } catch (Failure outOfThreads) {
            abort();
            throw outOfThreads;
        }
    }

    /** Names the current phase for error messages. */
    public void enterPhase(String name) {
        enterPhase(name, Units.UNLIMITED);
    }

    /** Also ends the channel if the phase lasts longer than {@code limitNs}, although heartbeats arrive. */
    public void enterPhase(String name, long limitNs) {
        phase = new Phase(name, Deadline.after(clock, limitNs));
    }

    public String getPhase() {
        return phase.name;
    }

    /** Asks the peer to end its running test with a partial result, and to disconnect. */
    public void announceStop() {
        write(new ControlMessage.Stopping());
    }

    public boolean isPeerStopping() {
        return peerStopping;
    }

    public boolean isLost() {
        return loss.get() != null;
    }

    /** Replaces the monitors, and passes them any loss and the queued messages. */
    public void setMonitors(List<? extends Monitor<M>> newMonitors) {
        monitors = List.copyOf(newMonitors);
        PeerLostException cause = loss.get();
        for (Monitor<M> monitor : newMonitors) {
            if (cause != null) {
                monitor.onLoss(cause);
            }
            inbox.forEach(message -> message.ifPresent(monitor::onMessage));
        }
    }

    /** Waits for a running {@link Monitor#onHeartbeat}. */
    public synchronized void clearMonitors() {
        monitors = List.of();
    }

    /** Never blocks. A broken connection is reported by {@link #receive}, after the peer's last messages. */
    public void send(M message) {
        if (!write(message)) {
            end(createLoss("stopped reading", ""));
        }
    }

    /** Returns false, and drops {@code message}, if the backlog is full. */
    private boolean write(Object message) {
        try {
            return isLost() || writer.offer(protocol.encode(message), AsyncOutputWriter.MAX_BACKLOG_BYTES);
        } catch (IOException reportedByTheReader) {
            return true;
        }
    }

    /** Blocks while the peer is alive. */
    public M receive() {
        return requireNonNull(poll(Units.UNLIMITED));
    }

    public <T extends M> T receive(Class<T> expected) {
        return expect(receive(), expected);
    }

    /** Waits for one timeout only, for a step in which heartbeats alone must not keep the connection open. */
    public M receiveWithTimeout() {
        M message = Deadline.after(clock, timeouts.timeoutNs()).await(this::poll);
        if (message == null) {
            throw createSilenceLoss();
        }
        return message;
    }

    /** Returns the next message, or null after {@code blockingNs} of real time. */
    public @Nullable M poll(long blockingNs) {
        try {
            Optional<M> message = inbox.poll(blockingNs, TimeUnit.NANOSECONDS);
            if (message != null && message.isEmpty()) {
                inbox.add(message);
                // A new instance, because an exception cannot suppress itself.
                throw new PeerLostException(Failure.describe(requireNonNull(loss.get())));
            }
            return message == null ? null : message.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PeerLostException("interrupted" + describePhase());
        }
    }

    /** @throws PeerLostException if {@code message} has another type */
    public <T extends M> T expect(M message, Class<T> expected) {
        if (!expected.isInstance(message)) {
            throw createViolation("expected " + expected.getSimpleName() + ", got "
                    + message.getClass().getSimpleName());
        }
        return expected.cast(message);
    }

    public PeerLostException createViolation(String detail) {
        return createLoss("violated the protocol (" + detail + ")", "");
    }

    private void readMessages() {
        // Each read restarts the timeout, because a large message on a slow link delays the heartbeats behind it.
        InputStream in = new BufferedInputStream(new FilterInputStream(streams.in()) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = super.read(bytes, offset, length);
                silenceDeadline = Deadline.after(clock, timeouts.timeoutNs());
                return count;
            }
        });
        try {
            while (inbox.size() < MAX_QUEUED_MESSAGES) {
                dispatch(protocol.read(in));
            }
            end(createLoss("exceeded the limit of " + MAX_QUEUED_MESSAGES + " queued messages", ""));
        } catch (ProtocolException e) {
            end(createViolation(Failure.describe(e)));
        } catch (IOException e) {
            end(createLoss("closed the connection", "; it was probably killed"));
        } catch (RuntimeException e) {
            end(new PeerLostException(Failure.describe(e)));
        }
    }

    private void dispatch(Object received) throws ProtocolException {
        switch (received) {
            case ControlMessage.Heartbeat _ -> {}
            case ControlMessage.Stopping _ -> {
                peerStopping = true;
                monitors.forEach(Monitor::onPeerStopping);
            }
            case ControlMessage _ -> throw new ProtocolException("a handshake message followed the handshake");
            default -> {
                M message = protocol.type().cast(received);
                if (!isLost()) {
                    if (!(message instanceof Notification)) {
                        inbox.add(Optional.of(message));
                    }
                    monitors.forEach(monitor -> monitor.onMessage(message));
                }
            }
        }
    }

    /** Sends the heartbeats and enforces the deadlines. A read from a pipe has no timeout of its own. */
    private void runTimer(Deadline firstHeartbeat) {
        long intervalNs = timeouts.getHeartbeatIntervalNs();
        // If this process was suspended, the reader and a peer that was suspended with it get real time to catch up.
        long gracePeriodNs = Math.max(2 * intervalNs, timeouts.timeoutNs() / 4);
        Deadline gracePeriod = Deadline.after(Clock.SYSTEM, 0);
        Deadline heartbeat = firstHeartbeat;
        try {
            while (!isLost()) {
                Deadline suspension = Deadline.after(Clock.SYSTEM, intervalNs + gracePeriodNs);
                long silenceNs = Math.max(silenceDeadline.getRemainingNs(), gracePeriod.getRemainingNs());
                long remainingNs =
                        Math.min(heartbeat.getRemainingNs(), Math.min(silenceNs, phase.deadline.getRemainingNs()));
                if (ended.await(clock.toBlockingNs(remainingNs), TimeUnit.NANOSECONDS)) {
                    return;
                }
                if (heartbeat.hasExpired()) {
                    heartbeat = Deadline.after(clock, intervalNs);
                    sendHeartbeat();
                }
                boolean isSilent = silenceDeadline.hasExpired();
                if (suspension.hasExpired()) {
                    gracePeriod = Deadline.after(Clock.SYSTEM, gracePeriodNs);
                }
                checkDeadlines(isSilent && gracePeriod.hasExpired());
            }
        } catch (InterruptedException | RuntimeException e) {
            end(new PeerLostException(Failure.describe(e)));
        }
    }

    private synchronized void sendHeartbeat() {
        monitors.forEach(Monitor::onHeartbeat);
        write(new ControlMessage.Heartbeat());
    }

    private void checkDeadlines(boolean isSilent) {
        Phase current = phase;
        if (isSilent) {
            end(createSilenceLoss());
        } else if (current.deadline.hasExpired()) {
            end(new PeerLostException(current.name + " with " + peerName + " did not end within "
                    + Units.formatDuration(current.deadline.durationNs())));
        }
    }

    private PeerLostException createSilenceLoss() {
        return createLoss(
                "was silent for " + Units.formatDuration(timeouts.timeoutNs()),
                "; it is unresponsive, or the network path is down");
    }

    private PeerLostException createLoss(String event, String likelyCause) {
        return new PeerLostException(peerName + " " + event + describePhase() + likelyCause);
    }

    private String describePhase() {
        String name = phase.name;
        return name.isEmpty() ? "" : " during " + name;
    }

    private void end(PeerLostException cause) {
        if (loss.compareAndSet(null, cause)) {
            inbox.add(Optional.empty());
            ended.countDown();
            writer.close();
            CloseHelper.quietClose(streams.connection());
            monitors.forEach(monitor -> monitor.onLoss(cause));
        }
    }

    /** Closes the connection at once, and may drop unsent messages. Any thread may call this. */
    public void abort() {
        end(new PeerLostException("interrupted" + describePhase()));
    }

    /** Closes the connection after the sent messages are written, or the peer has read nothing for a second. */
    @Override
    public void close() {
        try {
            if (!isLost()) {
                writer.drain(false);
            }
        } catch (IOException peerDoesNotRead) {
            return;
        } finally {
            abort();
        }
    }
}
