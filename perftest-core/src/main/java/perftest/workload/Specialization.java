package perftest.workload;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import perftest.plan.FlowPlan;
import perftest.platform.MachineInfo;
import perftest.platform.jvm.JitFlag;
import perftest.platform.jvm.SpecializingLoader;
import perftest.platform.linux.LibcMemory;
import perftest.spec.Action;
import perftest.spec.MemoryType;
import perftest.spec.MessageShape;
import perftest.spec.Role;
import perftest.spec.TrafficPattern;
import perftest.text.Units;
import perftest.transport.Route;

/** Selects the specialized copy of the measured code for one end of a flow. */
public final class Specialization {
    /** Sizes between two adjacent bounds take the same branches of the copy code. */
    private static final long[] SIZE_BOUNDS = {
        3, 7, 16, 32, 48, 64, 80, 96, 112, JitFlag.SMALL_BYTES, 4 * Units.KIB, 32 * Units.KIB - 1, 128 * Units.KIB - 1
    };

    private Specialization() {}

    public static SpecializingLoader of(FlowPlan flow, Role role, Route route) {
        Set<JitFlag> flags = EnumSet.allOf(JitFlag.class);
        flags.removeIf(flag -> !isFlagSet(flag, flow, role, route));
        return SpecializingLoader.of(
                flags,
                List.of(
                        flow.pattern(),
                        flow.action(),
                        flow.transport(),
                        route.io(),
                        FlowRoutes.getProtocol(flow, route),
                        getSizeClass(flow.sizes().getSmallestRequest()),
                        getSizeClass(flow.sizes().request()),
                        getSizeClass(flow.sizes().reply()),
                        flow.window() > 1,
                        flow.isPaced(),
                        flow.isMultiplexed(),
                        flow.buffers().isFresh(),
                        Optional.ofNullable(flow.socket().tls())));
    }

    private static int getSizeClass(MessageShape shape) {
        int sizeClass = 0;
        for (long bound : SIZE_BOUNDS) {
            sizeClass += shape.messageBytes() > bound ? 1 : 0;
        }
        return sizeClass;
    }

    private static boolean isFlagSet(JitFlag flag, FlowPlan flow, Role role, Route route) {
        return switch (flag) {
            case RESPONDER -> role == Role.RESPONDER;
            case LOSSY -> flow.isLossy();
            case SLEEPS -> flow.sleeps();
            case VERIFIES -> flow.buffers().verifies();
            case REWRITES -> flow.buffers().rewrites();
            case ZERO_COPY -> route.zeroCopy();
            case ROTATES ->
                !flow.transport().isMemory()
                        || flow.buffers().rotates()
                        || flow.sizes().mix() != null;
            case MULTI_BUFFER -> flow.buffers().rotates();
            case MIXED -> flow.sizes().mix() != null;
            case GENERATES -> route.generates();
            case FRAMES -> route.zeroCopy() && Framing.isSentUnbatched(flow, role);
            case POSTS -> Framing.isPosted(flow, role.peer());
            case SEGMENTED -> flow.sizes().hasSegments();
            case HEAP ->
                flow.buffers().memory().contains(MemoryType.HEAP)
                        || flow.buffers().hasPluginMemory();
            case STAGES -> flow.mayStageBuffers();
            case UNEXPECTED ->
                flow.semantics().probesFirst() && (flow.action() == Action.TAG || flow.action() == Action.TAG_SYNC);
            case IN_PLACE -> flow.semantics().readsInPlace() && flow.action() == Action.BYTES;
            case ACKNOWLEDGED -> FlowRoutes.getMaxUnacknowledged(flow, route) > 0;
            case HAS_REPLIES ->
                flow.pattern() == TrafficPattern.PING_PONG || (flow.action().fetches() && !route.mapped());
            case TIMES_WAITS ->
                flow.pattern() == TrafficPattern.STREAM && flow.transport().isSocket();
            case GROUPS_WINDOWS -> !route.mapped() && FlowRoutes.getGroupSize(flow, route) > flow.window();
            case TIMESTAMPED -> flow.isLossy() && flow.isPacedStream();
            case SMALL -> flow.sizes().maxMessageBytes() <= JitFlag.SMALL_BYTES;
            case STREAMED ->
                !MachineInfo.HAS_SLOW_STRING_COPY
                        && !route.zeroCopy()
                        && !route.mapped()
                        && usesLibc(flow, JitFlag.STREAMED_BYTES);
            case BULK -> usesLibc(flow, route.generates() ? 0 : JitFlag.BULK_BYTES);
        };
    }

    private static boolean usesLibc(FlowPlan flow, long minBytes) {
        long maxSegmentBytes = Math.max(
                flow.sizes().request().segments().getMaxLength(),
                flow.sizes().reply().segments().getMaxLength());
        return flow.transport().isMemory() && maxSegmentBytes >= minBytes && LibcMemory.isAvailable();
    }
}
