package perftest.session.listen;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.measure.Clock;
import perftest.transport.ConnectionContext;

/**
 * A server's port. TCP takes some options only from the listening socket, and they cannot be unset, so a test with such
 * options gets a listening socket of its own for its set-up. Closing a listening socket resets the handshakes in
 * progress on it, so it is never replaced while it is {@linkplain #pin pinned}.
 */
public final class Listener implements AutoCloseable {
    private static final int BACKLOG = 4096;
    private static final ConnectionContext.Tuning NO_TUNING = socket -> {};

    private final boolean onlyIpv4;
    private final InetSocketAddress address;
    private final Acceptor acceptor;
    private final ReadWriteLock setUpLock = new ReentrantReadWriteLock(true);
    private final AtomicInteger pinCount = new AtomicInteger();
    private volatile ServerSocketChannel currentSocket;
    private boolean tuned;

    private Listener(InetSocketAddress requested, boolean onlyIpv4, Acceptor acceptor) throws IOException {
        this.onlyIpv4 = onlyIpv4;
        this.acceptor = acceptor;
        currentSocket = bind(requested, NO_TUNING);
        address = (InetSocketAddress) currentSocket.getLocalAddress();
        acceptor.listen(currentSocket);
    }

    /** @param isExplicit whether the user gave {@code address}; an IPv4 address then excludes IPv6 */
    public static Listener open(
            InetSocketAddress address,
            boolean isExplicit,
            Clock clock,
            long timeoutNs,
            Consumer<SocketChannel> onControl)
            throws IOException {
        Acceptor acceptor = new Acceptor(clock, timeoutNs, onControl);
        try {
            return new Listener(address, address.getAddress() instanceof Inet4Address && isExplicit, acceptor);
        } catch (IOException | RuntimeException e) {
            acceptor.close();
            throw e;
        }
    }

    public InetSocketAddress getAddress() {
        return address;
    }

    public ServerSocketChannel getSocket() {
        return currentSocket;
    }

    public Acceptor getAcceptor() {
        return acceptor;
    }

    /**
     * Returns the lock to hold while a test's links are set up.
     *
     * @param exclusive true for a set-up that tunes the port, or that receives every datagram sent to it
     */
    public Lock getSetUpLock(boolean exclusive) {
        return exclusive ? setUpLock.writeLock() : setUpLock.readLock();
    }

    /** Returns whether this listener receives connections to the address {@code local}. */
    public boolean listensOn(InetAddress local) {
        return address.getAddress().isAnyLocalAddress()
                ? address.getAddress() instanceof Inet6Address || local instanceof Inet4Address
                : address.getAddress().equals(local);
    }

    /**
     * Keeps the current listening socket, for a test that connects throughout its run. Waits for a set-up that has
     * replaced the socket.
     *
     * @return the action that releases the pin
     */
    public Runnable pin() {
        setUpLock.readLock().lock();
        try {
            pinCount.incrementAndGet();
            return pinCount::decrementAndGet;
        } finally {
            setUpLock.readLock().unlock();
        }
    }

    /** Makes new connections inherit {@code tuning}, or the system's defaults if it is null. Returns false if pinned. */
    public synchronized boolean tune(ConnectionContext.@Nullable Tuning tuning) throws IOException {
        if (pinCount.get() > 0) {
            return false;
        } else if ((tuning == null && !tuned) || !currentSocket.isOpen()) {
            return true;
        }
        // Both sockets listen briefly, so that no client is refused and no other process can bind the port.
        ServerSocketChannel old = currentSocket.setOption(StandardSocketOptions.SO_REUSEPORT, true);
        try {
            currentSocket = bind(address, socket -> {
                (tuning == null ? NO_TUNING : tuning).apply(socket);
                socket.setOption(StandardSocketOptions.SO_REUSEPORT, true);
            });
            tuned = tuning != null;
            acceptor.listen(currentSocket);
            acceptor.retire(old);
            return true;
        } finally {
            currentSocket.setOption(StandardSocketOptions.SO_REUSEPORT, false);
        }
    }

    private ServerSocketChannel bind(InetSocketAddress bindAddress, ConnectionContext.Tuning tuning)
            throws IOException {
        ServerSocketChannel socket =
                onlyIpv4 ? ServerSocketChannel.open(StandardProtocolFamily.INET) : ServerSocketChannel.open();
        try {
            tuning.apply(socket);
            return socket.bind(bindAddress, BACKLOG);
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    @Override
    public void close() {
        acceptor.close();
        synchronized (this) {
            CloseHelper.quietClose(currentSocket);
        }
    }
}
