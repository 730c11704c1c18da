package perftest.session;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import perftest.spi.MessageTransceiver;
import perftest.spi.MessageTransportProvider;
import perftest.spi.TransportContext;

/** A plug-in of message queues within one process. The option {@code fault=SIDE:METHOD:ACTION} makes it misbehave. */
public final class QueuePlugin implements MessageTransportProvider {
    static final int MAX_MESSAGE_BYTES = 1 << 20;

    /** Blocks the calls that hang. */
    static final Semaphore HANG = new Semaphore(0);

    static final AtomicInteger OPEN_COUNT = new AtomicInteger();
    static final List<TransportContext> CONTEXTS = new CopyOnWriteArrayList<>();
    static volatile IntConsumer onSend = _ -> {};

    private final Map<String, Ring> inboxes = new ConcurrentHashMap<>();

    @Override
    public String name() {
        return "queue";
    }

    @Override
    public int maxMessageBytes() {
        return MAX_MESSAGE_BYTES;
    }

    @Override
    public Set<String> optionNames() {
        return Set.of("fault", "label");
    }

    @Override
    public MessageTransceiver open(TransportContext context) throws Exception {
        if (context.options().containsKey("label")) {
            CONTEXTS.add(context);
        }
        String fault = context.options().getOrDefault("fault", "");
        String ownFault =
                fault.startsWith(context.isServer() ? "server:" : "client:") ? fault.substring("server:".length()) : "";
        if (injectFault(ownFault, "open")) {
            context.exchange("unexpected");
        }
        String id = UUID.randomUUID().toString().repeat(8).substring(0, TransportContext.MAX_EXCHANGE_LENGTH);
        Ring inbox = new Ring(context.maxMessageBytes());
        inboxes.put(id, inbox);
        Ring outbox = inboxes.remove(context.exchange(id));
        OPEN_COUNT.incrementAndGet();
        return new Transceiver(inbox, outbox, ownFault, Thread.currentThread());
    }

    /** Throws or hangs, or returns whether the caller must misbehave in its own way. */
    private static boolean injectFault(String fault, String method) throws IOException {
        if (!fault.startsWith(method)) {
            return false;
        }
        switch (fault.substring(method.length() + 1)) {
            case "exception" -> throw new IOException("injected");
            case "error" -> throw new NoClassDefFoundError("injected");
            case "hang" -> HANG.acquireUninterruptibly();
            default -> {}
        }
        return true;
    }

    /** A queue with one writer and one reader, which allocates nothing. */
    private static final class Ring {
        static final int SLOT_COUNT = 16;

        final ByteBuffer[] slots = new ByteBuffer[SLOT_COUNT];
        volatile int writeCount;
        volatile int readCount;

        Ring(int slotBytes) {
            Arrays.setAll(slots, _ -> ByteBuffer.allocate(slotBytes));
        }
    }

    private record Transceiver(Ring inbox, Ring outbox, String fault, Thread owner) implements MessageTransceiver {
        private boolean enter(String method) throws IOException {
            if (!owner.equals(Thread.currentThread())) {
                throw new IOException(method + " was called on another thread than open");
            }
            return injectFault(fault, method);
        }

        @Override
        public boolean send(ByteBuffer message) throws IOException {
            if (enter("send")) {
                return fault.endsWith("drop");
            }
            if (outbox.writeCount - outbox.readCount == Ring.SLOT_COUNT) {
                return false;
            }
            onSend.accept(message.remaining());
            outbox.slots[outbox.writeCount % Ring.SLOT_COUNT]
                    .clear()
                    .put(message)
                    .flip();
            outbox.writeCount++;
            return true;
        }

        @Override
        public boolean flush() throws IOException {
            return !enter("flush");
        }

        @Override
        public boolean receive(ByteBuffer target) throws IOException {
            int missingBytes = enter("receive") ? 1 : 0;
            if (inbox.readCount == inbox.writeCount) {
                return false;
            }
            ByteBuffer message = inbox.slots[inbox.readCount % Ring.SLOT_COUNT];
            target.put(message.limit(message.limit() - missingBytes));
            inbox.readCount++;
            return true;
        }

        @Override
        public void close() throws IOException {
            OPEN_COUNT.decrementAndGet();
            enter("close");
        }
    }
}
