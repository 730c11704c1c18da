package perftest.plan;

import java.util.Optional;
import perftest.option.Settings;
import perftest.spec.MessageShape;
import perftest.spec.Options;
import perftest.spec.SizeMix;
import perftest.text.Units;

/**
 * The JIT compiler counts invocations, and very large messages produce too few in a short warm-up. So the same test runs first with smaller ones, which use the same code path unless the large ones do not fit in shared memory.
 */
public final class WarmUpPlanner {
    private static final long WARM_UP_MESSAGE_BYTES = Units.MIB / 2;

    private WarmUpPlanner() {}

    /** Returns the preliminary test, or empty if {@code testPlan} needs none or disables warm-up. */
    public static Optional<TestPlan> of(TestPlan testPlan) {
        FlowPlan flow = testPlan.getPrimaryFlow();
        boolean isSegmented = flow.sizes().request().segments().count() > 1
                || flow.sizes().reply().segments().count() > 1;
        if (!flow.duration().warmsUp()
                || isSegmented
                || flow.isPacedStream()
                || flow.isMultiplexed()
                || flow.sizes().maxMessageBytes() <= 2 * WARM_UP_MESSAGE_BYTES
                || flow.semantics().headerBytes() > WARM_UP_MESSAGE_BYTES) {
            return Optional.empty();
        }
        Settings smaller = testPlan.settings()
                .without(Options.LOAD)
                .without(Options.WARMUP_TIME)
                .with(Options.WARMUP, "1")
                .with(Options.SIZE, formatCappedSize(flow.sizes().request()));
        SizeMix mix = flow.sizes().mix();
        if (mix != null) {
            smaller = smaller.with(
                    Options.SIZE_MIX, mix.withMaxSize(WARM_UP_MESSAGE_BYTES).toString());
        }
        return Optional.of(new TestPlan(
                flow.sizes().hasReplySize()
                        ? smaller.with(
                                Options.REPLY_SIZE,
                                formatCappedSize(flow.sizes().reply()))
                        : smaller));
    }

    private static String formatCappedSize(MessageShape shape) {
        return Long.toString(Math.min(WARM_UP_MESSAGE_BYTES, shape.size()));
    }
}
