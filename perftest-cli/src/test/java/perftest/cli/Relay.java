package perftest.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static perftest.cli.Waits.waitUntil;

import java.io.IOException;
import java.net.BindException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.agrona.CloseHelper;
import perftest.control.ControlMessage;
import perftest.control.Preamble;
import perftest.control.RecordCodec;
import perftest.measure.ManualClock;
import perftest.platform.jvm.DaemonThreads;
import perftest.session.SessionMessage;
import perftest.transport.MessageHeader;
import perftest.workload.MessageKinds;

/** A TCP and UDP proxy on loopback that delays, changes or drops traffic for a test. */
final class Relay implements AutoCloseable {
    /** Drops everything on the TCP connections, and keeps them open. */
    volatile boolean dropsAll;

    /** Drops everything on the data connections, and every datagram. */
    volatile boolean dropsData;

    volatile long delayNs;
    /** Maps each message of a control connection. Null drops it, and a {@code byte[]} is written as it is. */
    volatile UnaryOperator<Object> messageMapper = UnaryOperator.identity();
    /** Receives each chunk that the client sends on a data connection, with its offset, and may change it. */
    volatile BiConsumer<Long, byte[]> chunkListener = (offset, chunk) -> {};
    /** Maps each datagram to those that are forwarded in its place. */
    volatile Function<byte[], List<byte[]>> toServer = List::of;

    volatile Function<byte[], List<byte[]>> toClient = List::of;

    private final InetSocketAddress server;
    private final Queue<AutoCloseable> sockets = new ConcurrentLinkedQueue<>();
    private final Set<Class<?>> seenTypes = ConcurrentHashMap.newKeySet();
    /** One counter for each open direction of a control connection. */
    private final Set<AtomicLong> heartbeatCounts = ConcurrentHashMap.newKeySet();

    private final DatagramSocket datagramSocket;
    private ServerSocket listener;
    private volatile SocketAddress client;

    private interface IoTask {
        void run() throws IOException, InterruptedException;
    }

    private record Chunk(long dueNs, byte[] bytes) {}

    Relay(int serverPort) throws IOException {
        server = new InetSocketAddress("127.0.0.1", serverPort);
        datagramSocket = bindTcpAndUdp();
        DatagramSocket serverSide = closeWithRelay(new DatagramSocket(0, server.getAddress()));
        startThread(() -> {
            while (true) {
                forwardConnection(closeWithRelay(listener.accept()));
            }
        });
        startThread(() -> forwardDatagrams(datagramSocket, serverSide, true));
        startThread(() -> forwardDatagrams(serverSide, datagramSocket, false));
    }

    /** A free TCP port's number may be taken for UDP. */
    private DatagramSocket bindTcpAndUdp() throws IOException {
        listener = closeWithRelay(new ServerSocket(0, 50, server.getAddress()));
        try {
            return closeWithRelay(new DatagramSocket(getPort(), server.getAddress()));
        } catch (BindException e) {
            return bindTcpAndUdp();
        }
    }

    int getPort() {
        return listener.getLocalPort();
    }

    boolean hasSeen(Class<?> type) {
        return seenTypes.contains(type);
    }

    /** Encodes {@code message} with a value that its constructor would reject, instead of the first {@code valid}. */
    static byte[] encodeInvalid(Object message, Object valid, Object invalid) {
        String encoded = new String(SessionMessage.PROTOCOL.encode(message), ISO_8859_1);
        String target = new String(RecordCodec.encode(valid), ISO_8859_1);
        int index = encoded.indexOf(target);
        byte[] bytes = (encoded.substring(0, index)
                        + new String(RecordCodec.encode(invalid), ISO_8859_1)
                        + encoded.substring(index + target.length()))
                .getBytes(ISO_8859_1);
        return ByteBuffer.wrap(bytes).putInt(bytes.length - Integer.BYTES).array();
    }

    /** From now on the kernel answers the client's datagrams with ICMP port unreachable. */
    void closeDatagramPort() {
        datagramSocket.close();
    }

    /**
     * Advances {@code clock} by one heartbeat period at a time until {@code condition} holds. Each step waits for a
     * heartbeat from every end, so that no silence timeout expires however slow the machine is. Every end must
     * have started its heartbeats.
     */
    void advanceHeartbeatsUntil(ManualClock clock, long periodNs, BooleanSupplier condition) {
        waitUntil("a condition under heartbeats", () -> {
            if (condition.getAsBoolean()) {
                return true;
            }
            Map<AtomicLong, Long> previous =
                    heartbeatCounts.stream().collect(Collectors.toMap(count -> count, AtomicLong::get));
            clock.advance(periodNs);
            waitUntil(
                    "the heartbeats",
                    () -> condition.getAsBoolean()
                            || heartbeatCounts.stream()
                                    .allMatch(count -> count.get() > previous.getOrDefault(count, -1L)));
            return false;
        });
    }

    /** Returns the message number of a datagram, or -1 for a control datagram. */
    static long getMessageNumber(byte[] datagram) {
        ByteBuffer bytes = ByteBuffer.wrap(datagram).order(ByteOrder.nativeOrder());
        return MessageHeader.kind(bytes.getLong(8)) == MessageKinds.DATA ? bytes.getLong(16) : -1;
    }

    private void forwardConnection(Socket clientSocket) throws IOException {
        Socket serverSocket = closeWithRelay(new Socket(server.getAddress(), server.getPort()));
        clientSocket.setTcpNoDelay(true);
        serverSocket.setTcpNoDelay(true);
        byte[] preamble = clientSocket.getInputStream().readNBytes(Preamble.BYTES);
        serverSocket.getOutputStream().write(preamble);
        if (Preamble.isControl(preamble)) {
            clientSocket.getOutputStream().write(serverSocket.getInputStream().readNBytes(Preamble.GREETING_BYTES));
            startThread(() -> forwardMessages(clientSocket, serverSocket));
            startThread(() -> forwardMessages(serverSocket, clientSocket));
        } else {
            startThread(() -> forwardData(clientSocket, serverSocket, true));
            startThread(() -> forwardData(serverSocket, clientSocket, false));
        }
    }

    private void forwardMessages(Socket from, Socket to) throws IOException {
        AtomicLong heartbeatCount = new AtomicLong();
        heartbeatCounts.add(heartbeatCount);
        try {
            while (true) {
                Object received = SessionMessage.PROTOCOL.read(from.getInputStream());
                seenTypes.add(received.getClass());
                Object message = messageMapper.apply(received);
                if (message != null && !dropsAll) {
                    to.getOutputStream()
                            .write(message instanceof byte[] bytes ? bytes : SessionMessage.PROTOCOL.encode(message));
                }
                heartbeatCount.addAndGet(received instanceof ControlMessage.Heartbeat ? 1 : 0);
            }
        } finally {
            heartbeatCounts.remove(heartbeatCount);
            if (!dropsAll) {
                to.shutdownOutput();
            }
        }
    }

    private void forwardData(Socket from, Socket to, boolean fromClient) throws IOException, InterruptedException {
        BlockingQueue<Chunk> chunks = new ArrayBlockingQueue<>(256);
        startThread(() -> {
            for (Chunk chunk = chunks.take(); chunk.bytes.length > 0; chunk = chunks.take()) {
                while (System.nanoTime() < chunk.dueNs) {
                    LockSupport.parkNanos(chunk.dueNs - System.nanoTime());
                }
                if (!dropsAll && !dropsData) {
                    to.getOutputStream().write(chunk.bytes);
                }
            }
        });
        byte[] buffer = new byte[1 << 16];
        long offset = 0;
        for (int count; (count = from.getInputStream().read(buffer)) > 0; offset += count) {
            byte[] chunk = Arrays.copyOf(buffer, count);
            if (fromClient) {
                chunkListener.accept(offset, chunk);
            }
            chunks.put(new Chunk(System.nanoTime() + delayNs, chunk));
        }
        chunks.put(new Chunk(0, new byte[0]));
    }

    private void forwardDatagrams(DatagramSocket from, DatagramSocket to, boolean fromClient) throws IOException {
        byte[] buffer = new byte[1 << 16];
        while (true) {
            DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
            from.receive(packet);
            if (fromClient) {
                client = packet.getSocketAddress();
            }
            for (byte[] bytes : (fromClient ? toServer : toClient).apply(Arrays.copyOf(buffer, packet.getLength()))) {
                if (!dropsData) {
                    to.send(new DatagramPacket(bytes, bytes.length, fromClient ? server : client));
                }
            }
        }
    }

    private <T extends AutoCloseable> T closeWithRelay(T socket) {
        sockets.add(socket);
        return socket;
    }

    private static void startThread(IoTask task) {
        DaemonThreads.start("relay", () -> {
            try {
                task.run();
            } catch (IOException | InterruptedException closed) {
                return;
            }
        });
    }

    @Override
    public void close() {
        sockets.forEach(CloseHelper::quietClose);
    }
}
