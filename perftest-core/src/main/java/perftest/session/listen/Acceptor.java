package perftest.session.listen;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import perftest.control.Preamble;
import perftest.measure.Clock;
import perftest.measure.Deadline;
import perftest.platform.ProcessLimits;
import perftest.spec.Failure;
import perftest.text.Units;

/**
 * Accepts connections and reads their preambles on one thread, so that an idle or foreign connection costs one buffer
 * until its deadline, and blocks no other.
 */
public final class Acceptor implements AutoCloseable {
    private static final int MAX_PENDING = 512;
    private static final long RETRY_INTERVAL_NS = 50 * Units.MILLISECOND_NS;

    private record Pending(ByteBuffer preamble, Deadline deadline) {}

    private record Retirement(ServerSocketChannel listener, CompletableFuture<Boolean> done) {}

    private final Selector selector;
    private final Clock clock;
    private final long timeoutNs;
    private final long maxPending = Math.min(MAX_PENDING, ProcessLimits.getMaxDescriptors() / 16);
    private final Consumer<SocketChannel> onControl;
    /** Oldest first. */
    private final Map<SocketChannel, Pending> pending = new LinkedHashMap<>();

    private final Queue<Retirement> retirements = new ConcurrentLinkedQueue<>();
    private final Queue<Map.Entry<SocketChannel, ByteBuffer>> adopted = new ConcurrentLinkedQueue<>();
    private final List<ServerSocketChannel> leases = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private final Set<BiPredicate<byte[], SocketChannel>> dataHandlers = ConcurrentHashMap.newKeySet();

    Acceptor(Clock clock, long timeoutNs, Consumer<SocketChannel> onControl) throws IOException {
        selector = Selector.open();
        this.clock = clock;
        this.timeoutNs = timeoutNs;
        this.onControl = onControl;
    }

    /** Accepts connections from {@code listener} until it is closed. */
    public void listen(ServerSocketChannel listener) {
        try {
            listener.configureBlocking(false).register(selector, 0);
            updateInterestOps(listener);
        } catch (IOException e) {
            throw new Failure("cannot listen", e);
        }
    }

    /**
     * Offers data connections to {@code handler}, which returns whether it claimed one. Unclaimed connections are closed.
     *
     * @return the action that removes {@code handler}
     */
    public Runnable addDataHandler(BiPredicate<byte[], SocketChannel> handler) {
        dataHandlers.add(handler);
        return () -> dataHandlers.remove(handler);
    }

    /** Stops accepting from {@code listener} until all its leases end. Returns the action that ends this lease. */
    Runnable lease(ServerSocketChannel listener) {
        leases.add(listener);
        updateInterestOps(listener);
        return () -> {
            leases.remove(listener);
            updateInterestOps(listener);
        };
    }

    private synchronized void updateInterestOps(ServerSocketChannel listener) {
        try {
            SelectionKey key = listener.keyFor(selector);
            if (key != null) {
                key.interestOps(leases.contains(listener) ? 0 : SelectionKey.OP_ACCEPT);
                selector.wakeup();
            }
        } catch (CancelledKeyException closed) {
            return;
        }
    }

    /** Takes over a connection that another thread accepted. {@code preamble} holds the bytes already read. */
    void adopt(SocketChannel socket, ByteBuffer preamble) {
        if (adopted.size() < maxPending) {
            adopted.add(Map.entry(socket, preamble));
            selector.wakeup();
        } else {
            CloseHelper.quietClose(socket);
        }
    }

    /** Accepts the backlog of {@code listener}, closes it, and returns once the kernel has released it. */
    void retire(ServerSocketChannel listener) {
        Retirement retirement = new Retirement(listener, new CompletableFuture<>());
        retirements.add(retirement);
        selector.wakeup();
        CompletableFuture.anyOf(retirement.done, ended).join();
        CloseHelper.quietClose(listener);
    }

    /** Wakes the selector, which releases the descriptors of closed listeners. */
    public void releaseClosedListeners() {
        selector.wakeup();
    }

    /** Runs the accept loop until {@link #close}. Throws {@link Failure} on a fatal error. */
    public void run() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                for (Retirement next = retirements.poll(); next != null; next = retirements.poll()) {
                    while (accept(next.listener)) {}
                    next.listener.close();
                    // A registered channel keeps its descriptor until the next selection.
                    selector.selectNow(this::handle);
                    next.done.complete(true);
                }
                for (Map.Entry<SocketChannel, ByteBuffer> next = adopted.poll(); next != null; next = adopted.poll()) {
                    registerPending(next.getKey(), next.getValue());
                }
                selector.select(this::handle, closeExpired());
            }
            throw new Failure("the acceptor thread was interrupted");
        } catch (ClosedSelectorException closed) {
            return;
        } catch (IOException e) {
            throw new Failure(Failure.describe(e));
        } finally {
            close();
            ended.complete(true);
            pending.keySet().forEach(CloseHelper::quietClose);
            adopted.forEach(each -> CloseHelper.quietClose(each.getKey()));
        }
    }

    /** Closes expired and excess connections. Returns the milliseconds to the next deadline, or 0 if there is none. */
    private long closeExpired() {
        for (Iterator<Map.Entry<SocketChannel, Pending>> oldest =
                        pending.entrySet().iterator();
                oldest.hasNext(); ) {
            Map.Entry<SocketChannel, Pending> entry = oldest.next();
            long remainingNs = entry.getValue().deadline().getRemainingNs();
            if (remainingNs > 0 && pending.size() <= maxPending) {
                return Units.toTimeoutMs(clock.toBlockingNs(remainingNs));
            }
            CloseHelper.quietClose(entry.getKey());
            oldest.remove();
        }
        return 0;
    }

    private void handle(SelectionKey key) {
        if (key.channel() instanceof ServerSocketChannel listener) {
            accept(listener);
            return;
        }
        SocketChannel socket = (SocketChannel) key.channel();
        try {
            if (!read(key, socket, requireNonNull(pending.get(socket)).preamble())) {
                drop(socket);
            }
        } catch (IOException e) {
            drop(socket);
        }
    }

    /** Returns whether a connection was accepted. */
    private boolean accept(ServerSocketChannel listener) {
        try {
            SocketChannel socket = listener.accept();
            if (socket != null) {
                registerPending(socket, ByteBuffer.allocate(Preamble.BYTES));
            }
            return socket != null;
        } catch (IOException e) {
            // Out of descriptors, the listener stays ready, and retrying at once would spin.
            LockSupport.parkNanos(listener.isOpen() ? RETRY_INTERVAL_NS : 0);
            return false;
        }
    }

    private void registerPending(SocketChannel socket, ByteBuffer preamble) {
        pending.put(socket, new Pending(preamble, Deadline.after(clock, timeoutNs)));
        try {
            SelectionKey key = socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            if (preamble.position() > 0) {
                handle(key);
            }
        } catch (IOException e) {
            drop(socket);
        }
    }

    /** Returns whether the connection must stay open. */
    private boolean read(SelectionKey key, SocketChannel socket, ByteBuffer preamble) throws IOException {
        int count = socket.read(preamble);
        byte[] bytes = new byte[Preamble.BYTES];
        preamble.get(0, bytes);
        if (count < 0 || !Preamble.isGreetingPrefix(bytes, preamble.position())) {
            return false;
        } else if (preamble.position() >= Preamble.GREETING_BYTES && Preamble.parseVersion(bytes) != Preamble.VERSION) {
            socket.write(Preamble.encodeGreeting());
            return false;
        } else if (preamble.hasRemaining()) {
            return true;
        }
        pending.remove(socket);
        key.cancel();
        socket.configureBlocking(true);
        if (Preamble.isControl(bytes) && socket.getLocalAddress() instanceof InetSocketAddress) {
            socket.write(Preamble.encodeGreeting());
            onControl.accept(socket);
            return true;
        }
        return dataHandlers.stream().anyMatch(handler -> handler.test(bytes, socket));
    }

    private void drop(SocketChannel socket) {
        pending.remove(socket);
        CloseHelper.quietClose(socket);
    }

    @Override
    public void close() {
        CloseHelper.quietClose(selector);
    }
}
