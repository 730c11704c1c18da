package perftest.transport.shm;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import perftest.measure.Metric;
import perftest.measure.Probe;
import perftest.platform.jvm.SpecializingLoader;
import perftest.spec.Side;
import perftest.transport.Endpoint;
import perftest.transport.LinkRequest;
import perftest.transport.Medium;
import perftest.transport.RingLayout;
import perftest.transport.Route;
import perftest.transport.SharedBufferAddresses;

/** One link's region of the shared file, mapped. For each side it holds a ring, followed by the shared message buffer, if any. */
final class SegmentEndpoint implements Endpoint {
    private final SegmentPlan plan;
    private final Side side;
    private final Arena arena = Arena.ofShared();
    private final long baseAddress;

    SegmentEndpoint(SegmentPlan plan, Side side, FileChannel file, int index) throws IOException {
        this.plan = plan;
        this.side = side;
        long bytes = plan.getFileBytes() / plan.request().links();
        MemorySegment mapping = file.map(FileChannel.MapMode.READ_WRITE, bytes * index, bytes, arena);
        // Prefault the pages, so that no page fault occurs during measurement.
        mapping.load();
        baseAddress = mapping.address();
    }

    private long getAreaAddress(Side owner) {
        return baseAddress + (owner == Side.CLIENT ? 0 : plan.getAreaBytes(Side.CLIENT));
    }

    private RingLayout getRing(Side writer) {
        return plan.getLayout(writer, getAreaAddress(writer));
    }

    private long getReceiveBuffer(Side owner) {
        return plan.getReceiveBufferBytes(owner) > 0 ? getAreaAddress(owner) + plan.getRingAreaBytes(owner) : 0;
    }

    @Override
    public Route getRoute() {
        return plan.getRoute();
    }

    @Override
    public SharedBufferAddresses getSharedBuffers() {
        Side peer = side.peer();
        return new SharedBufferAddresses(
                getRing(side).sendBuffer(),
                getReceiveBuffer(side),
                getRing(peer).sendBuffer(),
                getReceiveBuffer(peer));
    }

    @Override
    public Medium open(SpecializingLoader loader) {
        LinkRequest.Hints hints = plan.request().hints();
        boolean senderWaits =
                !hints.streams() || hints.answered() || ((plan.isZeroCopy() || plan.isMapped()) && hints.rewrites());
        boolean backsOff = !senderWaits && !plan.request().getPayload(side).isSent();
        return new Medium.Rings(getRing(side), getRing(side.peer()), backsOff);
    }

    @Override
    public Probe createSettingsProbe() {
        return sink -> sink.accept(Metric.RING_BYTES, plan.ringBytes());
    }

    @Override
    public synchronized void close() {
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }
}
