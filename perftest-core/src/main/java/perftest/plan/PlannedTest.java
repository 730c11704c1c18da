package perftest.plan;

import java.util.List;
import perftest.spec.LatencyKind;
import perftest.spec.TestSpec;
import perftest.text.Names;
import perftest.text.Text;

/** A test and its name in each level of the plan. */
public record PlannedTest(List<String> path, TestPlan plan) {
    /** The longest suffix that an OpenCL test appends to the name of a result. */
    private static final int MAX_DEVICE_SUFFIX_LENGTH = "/DEVICEMEM".length();

    public PlannedTest(List<String> path, TestSpec spec) {
        this(path, new TestPlan(spec.settings()));
    }

    /** Returns {@code path} joined by slashes, or the value of {@code -t} if it is empty. */
    public String name() {
        return path.isEmpty() ? Names.of(plan.getPrimaryFlow().test()) : String.join("/", path);
    }

    /** Returns the width of the longest name of this test's results, in terminal columns. */
    public int getMaxNameWidth() {
        return Text.getWidth(name())
                + (plan.runsOnDevice()
                        ? MAX_DEVICE_SUFFIX_LENGTH
                        : plan.flows().stream()
                                .mapToInt(flow -> flow.name().length())
                                .max()
                                .orElse(0));
    }

    /** Returns whether no flow is a stream, whose latency is the sender's overhead. */
    public boolean isLatencyOnly() {
        return plan.flows().stream().noneMatch(flow -> flow.latencyKind() == LatencyKind.SEND_OVERHEAD);
    }
}
