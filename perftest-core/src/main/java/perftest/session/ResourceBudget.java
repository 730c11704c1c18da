package perftest.session;

import java.util.ArrayList;
import java.util.List;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.platform.AvailableMemory;
import perftest.platform.ProcessLimits;
import perftest.platform.linux.PerfCounterProbe;
import perftest.spec.Failure;
import perftest.spec.IoPath;
import perftest.spec.MemoryType;
import perftest.spec.Role;
import perftest.spec.Side;
import perftest.spec.TrafficPattern;
import perftest.text.Units;
import perftest.workload.BufferSlots;
import perftest.workload.FlowRoutes;

/**
 * Rejects a test that needs more memory, descriptors or threads than are available, before it allocates any. The tests
 * of one process share the budget: a test's resources stay reserved until the system's counters include them.
 */
final class ResourceBudget {
    /** Staging buffers, histograms and a stack. */
    private static final long THREAD_BYTES = 2 * Units.MIB;

    private static final long CONNECTION_BYTES = 32 * Units.KIB;
    private static final long MAX_QUEUED_BYTES = 128 * Units.KIB;
    private static final long NEGLIGIBLE_BYTES = 16 * Units.MIB;

    /** The threads besides its workers of a flow that is one of several, or that the server initiates. */
    private static final int FLOW_THREADS = 2;

    private static final int SNAPSHOT_THREADS = 1;

    private static final List<Reservation> RESERVED = new ArrayList<>();

    private record Requirements(long bytes, long heapBytes, int descriptors, int threads) {
        Requirements plus(Requirements other) {
            return new Requirements(
                    bytes + other.bytes,
                    heapBytes + other.heapBytes,
                    descriptors + other.descriptors,
                    threads + other.threads);
        }
    }

    /** Must be closed with its test. */
    static final class Reservation implements AutoCloseable {
        private volatile Requirements requirements;

        private Reservation(Requirements requirements) {
            this.requirements = requirements;
        }

        /** Called after set-up. Only the heap stays reserved, because the heap's counters include garbage. */
        void markAllocated() {
            requirements = new Requirements(0, requirements.heapBytes, 0, 0);
        }

        @Override
        public void close() {
            synchronized (RESERVED) {
                RESERVED.remove(this);
            }
        }
    }

    private ResourceBudget() {}

    static Reservation reserve(TestPlan testPlan, Session session) {
        Reservation reservation = new Reservation(getRequirements(testPlan, session));
        synchronized (RESERVED) {
            Requirements total = RESERVED.stream()
                    .map(each -> each.requirements)
                    .reduce(reservation.requirements, Requirements::plus);
            try {
                requireAvailable(total);
            } catch (Failure e) {
                throw total.equals(reservation.requirements)
                        ? e
                        : new Failure("with " + RESERVED.size() + " other tests running, " + Failure.describe(e));
            }
            RESERVED.add(reservation);
        }
        return reservation;
    }

    private static Requirements getRequirements(TestPlan testPlan, Session session) {
        long bytes = 0;
        long heapBytes = 0;
        int descriptors = 0;
        int monitorThreads = 0;
        for (FlowPlan flow : testPlan.flows()) {
            Role role = flow.getRole(session.side());
            if (session.side() == Side.CLIENT
                    && flow.isMultiplexed()
                    && flow.transport().isNetwork()
                    && flow.socket().firstSourcePort() == null) {
                ProcessLimits.requirePorts(flow.getSocketCount());
            }
            // A peer on the same machine allocates from the same memory.
            bytes += getMemoryBytes(flow, role) + (session.sameMachine() ? getMemoryBytes(flow, role.peer()) : 0);
            heapBytes += getHeapBytes(flow, role, true) + getHeapBytes(flow, role, false);
            monitorThreads += flow.transport().isPlugin() || flow.buffers().hasPluginMemory() ? flow.threads() : 0;
            int counters = flow.report().readsCounters() ? PerfCounterProbe.DESCRIPTORS : 0;
            descriptors += flow.getSocketCount()
                    - flow.threads()
                    + flow.threads()
                            * (counters
                                    + session.getTransport(flow)
                                            .getDescriptorsPerLink(FlowRoutes.createLinkRequest(flow)));
        }
        boolean isSingleClientFlow =
                testPlan.flows().size() == 1 && testPlan.getPrimaryFlow().initiator() == Side.CLIENT;
        return new Requirements(
                bytes,
                heapBytes,
                descriptors,
                testPlan.getThreadCount()
                        + monitorThreads
                        + (SNAPSHOT_THREADS + (isSingleClientFlow ? 0 : FLOW_THREADS))
                                * testPlan.flows().size());
    }

    private static void requireAvailable(Requirements requirements) {
        if (requirements.bytes > NEGLIGIBLE_BYTES) {
            AvailableMemory.requireBytes(requirements.bytes);
        }
        if (requirements.heapBytes > Runtime.getRuntime().maxMemory() * 0.9) {
            throw new Failure(
                    "the test needs " + requirements.heapBytes / Units.MIB + " MiB of Java heap, and the limit is "
                            + Runtime.getRuntime().maxMemory() / Units.MIB + " MiB");
        }
        ProcessLimits.requireDescriptors(requirements.descriptors);
        ProcessLimits.requireThreads(requirements.threads);
    }

    private static long getMemoryBytes(FlowPlan flow, Role role) {

        // A plug-in's transceiver has a buffer for each direction.
        long transceiverBytes = flow.transport().isPlugin() ? 2 * flow.sizes().maxMessageBytes() : 0;
        return (flow.mayStageBuffers() ? 2 : 1) * getBufferBytes(flow, role)
                + flow.threads() * (THREAD_BYTES + transceiverBytes)
                + flow.connections().count() * (CONNECTION_BYTES + getQueuedBytes(flow, role));
    }

    /** Returns the size of the send and receive slots of the end with {@code role}, over all its threads. */
    static long getBufferBytes(FlowPlan flow, Role role) {
        return getBufferBytes(flow, role, true) + getBufferBytes(flow, role, false);
    }

    private static long getBufferBytes(FlowPlan flow, Role role, boolean sending) {
        Role sender = sending ? role : role.peer();
        return flow.sendsPayload(sender)
                ? flow.threads() * BufferSlots.of(flow, sender, sending).totalBytes()
                : 0;
    }

    /** Returns the bytes that a pipeline buffers for a slow connection. */
    private static long getQueuedBytes(FlowPlan flow, Role role) {
        boolean isDirect = flow.socket().tls() == null
                && (flow.socket().io() == null || flow.socket().io() == IoPath.DIRECT);
        long window = flow.pattern() == TrafficPattern.STREAM ? flow.window() : 1;
        return isDirect || !flow.sendsPayload(role)
                ? 0
                : Math.min(
                        MAX_QUEUED_BYTES, window * flow.sizes().getShape(role).messageBytes());
    }

    private static long getHeapBytes(FlowPlan flow, Role role, boolean sending) {
        return flow.buffers().getMemory(sending).equals(MemoryType.HEAP) ? getBufferBytes(flow, role, sending) : 0;
    }
}
