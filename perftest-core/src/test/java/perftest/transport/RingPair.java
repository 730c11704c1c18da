package perftest.transport;

import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.NativeMemory;
import perftest.spec.Side;
import perftest.transport.hot.Links;

/** Both ends of a shared-memory connection, in this process's own memory. */
public final class RingPair implements AutoCloseable {
    public static final int OUTBOX_BYTES = 16 << 10;

    private final NativeMemory memory;
    private final RingLayout[] rings = new RingLayout[2];

    /** The server's ring is twice as large, to detect code that confuses the two sizes. */
    public RingPair(long clientRingBytes) {
        long regionBytes = RingLayout.getTotalBytes(2 * clientRingBytes) + OUTBOX_BYTES;
        memory = NativeMemory.allocateZeroed(2 * regionBytes);
        for (int side = 0; side < 2; side++) {
            long ringBytes = side == Side.CLIENT.ordinal() ? clientRingBytes : 2 * clientRingBytes;
            long start = memory.address() + side * regionBytes;
            rings[side] = new RingLayout(
                    start,
                    ringBytes,
                    ringBytes / 2 + RingLayout.CACHE_LINE_BYTES,
                    RingLayout.getSlotCount(ringBytes),
                    true,
                    start + regionBytes - OUTBOX_BYTES,
                    OUTBOX_BYTES);
        }
    }

    public long outbox(Side side) {
        return rings[side.ordinal()].sendBuffer();
    }

    Link link(Side side, SpecializingLoader loader, boolean backsOff, WaitContext waitContext) {
        return loader.newFactory(LinkFactory.class, Links.class).open(medium(side, backsOff), waitContext);
    }

    private Medium medium(Side side, boolean backsOff) {
        return new Medium.Rings(rings[side.ordinal()], rings[side.peer().ordinal()], backsOff);
    }

    public Endpoint endpoint(Side side) {
        return new Endpoint() {
            @Override
            public Route getRoute() {
                return new Route("", "ring", false, false);
            }

            @Override
            public Medium open(SpecializingLoader loader) {
                return medium(side, false);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() {
        memory.close();
    }
}
