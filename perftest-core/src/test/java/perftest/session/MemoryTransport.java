package perftest.session;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;
import perftest.platform.jvm.SpecializingLoader;
import perftest.spec.Side;
import perftest.transport.ConnectionContext;
import perftest.transport.Endpoint;
import perftest.transport.LinkRequest;
import perftest.transport.Medium;
import perftest.transport.Route;
import perftest.transport.Transport;
import perftest.transport.Wire;

/** A transport of byte queues within one process, written against the public interfaces alone. */
public final class MemoryTransport implements Transport {
    private final Map<Path, List<Queue>> queuesByPath = new ConcurrentHashMap<>();

    /** Runs on the measuring thread before each write. */
    static volatile Runnable onWrite = () -> {};

    @Override
    public String name() {
        return "memory";
    }

    private static final class Queue {
        private static final int CAPACITY_BYTES = 50_000;

        private final byte[] bytes = new byte[CAPACITY_BYTES];
        private volatile long written;
        private volatile long read;

        int put(long address, int length) {
            int count = (int) Math.min(
                    length, Math.min(CAPACITY_BYTES - (written - read), CAPACITY_BYTES - written % CAPACITY_BYTES));
            UnsafeApi.copyMemory(null, address, bytes, BufferUtil.ARRAY_BASE_OFFSET + written % CAPACITY_BYTES, count);
            written = written + count;
            return count;
        }

        int take(long address, int capacity) {
            int count = (int) Math.min(capacity, Math.min(written - read, CAPACITY_BYTES - read % CAPACITY_BYTES));
            UnsafeApi.copyMemory(bytes, BufferUtil.ARRAY_BASE_OFFSET + read % CAPACITY_BYTES, null, address, count);
            read = read + count;
            return count;
        }
    }

    private record QueueEndpoint(Queue out, Queue in) implements Endpoint, Wire {
        @Override
        public Route getRoute() {
            return new Route("", "queue", false, false);
        }

        @Override
        public Medium open(SpecializingLoader code) {
            return new Medium.ByteStream(this, false);
        }

        @Override
        public int write(long address, int length) {
            onWrite.run();
            return out.put(address, length);
        }

        @Override
        public long writeVectors(long vectors, int count) {
            return write(UnsafeApi.getLong(vectors), (int) UnsafeApi.getLong(vectors + Long.BYTES));
        }

        @Override
        public int read(long address, int capacity) {
            return in.take(address, capacity);
        }

        @Override
        public void sleep(boolean forInput, boolean forRoom, int millis) {
            LockSupport.parkNanos(1000);
        }

        @Override
        public void close() {}
    }

    @Override
    public int getDescriptorsPerLink(LinkRequest request) {
        return 0;
    }

    @Override
    public void connect(LinkRequest request, ConnectionContext peer, List<Endpoint> endpoints) {
        int sideIndex = peer.side().ordinal();
        List<Queue> queues;
        if (peer.side() == Side.SERVER) {
            queues = Stream.generate(Queue::new).limit(2L * request.links()).toList();
            queuesByPath.put(peer.getSharedFile(), queues);
            peer.send();
        } else {
            peer.receive();
            queues = queuesByPath.remove(peer.getSharedFile());
        }
        for (int link = 0; link < request.links(); link++) {
            endpoints.add(new QueueEndpoint(queues.get(2 * link + sideIndex), queues.get(2 * link + 1 - sideIndex)));
        }
    }
}
