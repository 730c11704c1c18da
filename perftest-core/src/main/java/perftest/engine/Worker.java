package perftest.engine;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.LongConsumer;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.measure.Clock;
import perftest.measure.Metric;
import perftest.measure.Metrics;
import perftest.measure.Probe;
import perftest.measure.SamplingProbe;
import perftest.measure.WindowProbes;
import perftest.plan.FlowPlan;
import perftest.platform.cpu.SchedulerProbe;
import perftest.platform.jvm.JvmProbe;
import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.PerfCounterProbe;
import perftest.platform.linux.UdpBufferProbe;
import perftest.spec.MemoryType;
import perftest.spec.Role;
import perftest.spec.TrafficPattern;
import perftest.transport.Endpoint;
import perftest.transport.Link;
import perftest.transport.MessageHeader;
import perftest.transport.PageOffsets;
import perftest.transport.PluginThread;
import perftest.transport.Route;
import perftest.transport.SharedBufferAddresses;
import perftest.transport.WaitContext;
import perftest.workload.Allocation;
import perftest.workload.BufferRegion;
import perftest.workload.BufferSlots;
import perftest.workload.FlowRoutes;
import perftest.workload.Loop;
import perftest.workload.LoopFactory;
import perftest.workload.LoopSetup;
import perftest.workload.Meter;
import perftest.workload.SampleLog;
import perftest.workload.hot.Loops;

/** One thread's part of a flow: its link, buffers and measured loop. It is created, used and closed on that thread. */
public final class Worker implements AutoCloseable {

    final FlowPlan flow;
    final Route route;
    final WaitContext waitContext;
    final Meter meter;
    final Link link;
    final Loop loop;
    final WindowProbes probes;
    final SamplingProbe linkState;

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private volatile long startLostCount;

    /** The parameters from which a thread creates its worker. */
    record Assignment(
            FlowPlan flow,
            Role role,
            int index,
            Endpoint endpoint,
            SpecializingLoader loader,
            WaitContext waitContext,
            Clock clock,
            @Nullable PluginThread pluginThread) {}

    Worker(Assignment assignment, LongConsumer controlHandler) {
        flow = assignment.flow();
        route = assignment.endpoint().getRoute();
        waitContext = assignment.waitContext();
        meter = new Meter(
                assignment.clock(), FlowRoutes.getUnitsPerNs(flow, route), flow.pattern() == TrafficPattern.STREAM);
        linkState = new SamplingProbe(assignment.endpoint().createCounterProbe());
        SharedBufferAddresses sharedBuffers = assignment.endpoint().getSharedBuffers();
        try {
            Role role = assignment.role();
            BufferRegion sendBuffer = allocate(assignment, role, true, sharedBuffers.sendBuffer());
            BufferRegion receiveBuffer = allocate(assignment, role.peer(), false, sharedBuffers.receiveBuffer());
            LoopSetup setup = new LoopSetup(
                    flow,
                    role,
                    assignment.index(),
                    route,
                    sharedBuffers,
                    sendBuffer,
                    receiveBuffer,
                    waitContext,
                    meter,
                    controlHandler);
            LoopFactory loops = assignment.loader().newFactory(LoopFactory.class, Loops.class);
            loop = loops.create(setup, assignment.endpoint().open(assignment.loader()));
            link = register(loop.getLink());
            register(loop);
            probes = register(createProbes(assignment.index() == 0));
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** @param readsProcessMetrics whether this worker also reads the process-wide metrics */
    private WindowProbes createProbes(boolean readsProcessMetrics) {
        List<Probe> slowProbes = new ArrayList<>(List.of(linkState, loop.createProbe()));
        if (readsProcessMetrics) {
            slowProbes.addAll(flow.isLossy() ? List.of(new UdpBufferProbe(), new JvmProbe()) : List.of(new JvmProbe()));
        }
        slowProbes.add(new SchedulerProbe(readsProcessMetrics));
        long createdNs = System.nanoTime();
        Probe workerProbe = sink -> {
            sink.accept(Metric.THREAD_NS, System.nanoTime() - createdNs);
            sink.accept(Metric.WAITED_NS, waitContext.getWaitedNs());
            sink.accept(Metric.SOCKET_ERRORS, link.getErrorCount());
            sink.accept(Metric.LONGEST_GAP_NS, meter.gaps.getLongestNs());
            sink.accept(Metric.ARRIVALS_NS, meter.gaps.getDurationNs());
            sink.accept(Metric.RECEIVES, link.getReceiveCallCount());
            sink.accept(Metric.DATAGRAMS_RECEIVED, flow.isLossy() ? link.getReceivedCount() : Metrics.ABSENT);
            meter.transits.read(sink);
        };
        return new WindowProbes(
                slowProbes,
                flow.report().readsCounters() ? List.of(workerProbe, new PerfCounterProbe()) : List.of(workerProbe));
    }

    private BufferRegion allocate(Assignment assignment, Role sender, boolean sending, long sharedAddress) {
        MemoryType memory = flow.buffers().getMemory(sending);
        // Separate connections read into a buffer of their own, which is host memory. Under -u they copy from it.
        boolean readsInPlace = flow.hasDataConnections()
                && !sending
                && memory.isHost()
                && !flow.buffers().rotates();
        if (!flow.sendsPayload(sender) || readsInPlace) {
            return BufferRegion.NONE;
        } else if (sharedAddress != 0) {
            return new BufferRegion(null, sharedAddress, null);
        }
        long bytes = BufferSlots.of(flow, sender, sending).totalBytes();
        int pageOffset = PageOffsets.getOffset(flow.transport().isSocket(), route, sending);
        Allocation allocation = register(new Allocation(
                memory,
                bytes,
                pageOffset,
                sending && flow.hasDataConnections(),
                waitContext,
                assignment.pluginThread()));
        if (!sending && flow.buffers().rotates()) {
            allocation.touchPages();
        }
        return allocation.getRegion();
    }

    /** Logs each later sample, until the worker is closed. */
    SampleLog openSampleLog(int capacity) {
        SampleLog log = register(new SampleLog(capacity, meter.getUnitsPerNs()));
        meter.setLog(log);
        return log;
    }

    private <T extends AutoCloseable> T register(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Call at the start of a round, when every earlier datagram has arrived or expired. */
    void restartLostCount() {
        startLostCount = loop.getLostCount();
    }

    /** Returns the datagrams of this round that are known to be lost. Any thread may call it. */
    long getRoundLostCount() {
        return Math.max(0, loop.getLostCount() - startLostCount);
    }

    /** Begins a control message. The caller must write {@code wordCount} longs and flush. */
    void beginControlMessage(int kind, long tag, int wordCount) {
        link.begin(MessageHeader.of(kind, tag, (long) wordCount * Long.BYTES));
    }

    /** Throws unless the body of the control message has {@code wordCount} longs. */
    static void checkWordCount(long header, int wordCount) {
        if (MessageHeader.length(header) != (long) wordCount * Long.BYTES) {
            throw MessageHeader.newInvalidMessageFailure(header);
        }
    }

    /** Closes the link before the buffers, since the kernel may still be using them. */
    @Override
    public void close() {
        CloseHelper.closeAll(resources);
        resources.clear();
    }
}
