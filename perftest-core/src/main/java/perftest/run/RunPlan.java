package perftest.run;

import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import perftest.plan.Applicability;
import perftest.plan.FlowPlan;
import perftest.plan.Plan;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;

/** A validated plan, and the properties of its tests that must be known before the first one starts. */
public final class RunPlan {
    private final Plan tests;
    private final TestFilter filter;
    private final List<Path> inputFiles;
    private final boolean formatsAllTests;
    private long selectedCount;
    private double firstPercentile = Double.NaN;
    private final RequestedCpus requestedCpus = new RequestedCpus();
    private boolean needsServer;
    private boolean needsSession;
    private boolean usesSockets;
    private boolean hasForkedDeviceTest;
    private boolean latencyOnly = true;
    private boolean mixesPercentiles;
    private int maxNameWidth;

    /** @param formatsAllTests whether the tables must also fit the tests that {@code filter} excludes */
    RunPlan(Plan tests, TestFilter filter, List<Path> inputFiles, boolean formatsAllTests) {
        this.tests = tests;
        this.filter = filter;
        this.formatsAllTests = formatsAllTests;
        this.inputFiles = List.copyOf(inputFiles);
        filter.validate(tests);
        for (PlannedTest test : tests) {
            boolean isSelected = filter.matches(test);
            if (isSelected) {
                addResourceNeeds(test.plan());
                requestedCpus.add(test);
            }
            if (isSelected || formatsAllTests) {
                addTableNeeds(test);
            }
        }
    }

    private void addResourceNeeds(TestPlan plan) {
        selectedCount++;
        boolean onDevice = plan.runsOnDevice();
        // A test that is skipped for a UCX feature may name its server in a way that only UCX resolves.
        boolean connects = !onDevice
                && Applicability.findUnsupportedOption(plan.settings()).isEmpty();
        needsServer |= connects;
        needsSession |= connects && plan.jvmOptions() == null;
        hasForkedDeviceTest |= onDevice && plan.jvmOptions() != null;
        usesSockets |= plan.flows().stream().anyMatch(flow -> flow.transport().isSocket());
    }

    private void addTableNeeds(PlannedTest test) {
        for (FlowPlan flow : test.plan().flows()) {
            firstPercentile = Double.isNaN(firstPercentile) ? flow.report().percentile() : firstPercentile;
            mixesPercentiles |= flow.report().percentile() != firstPercentile;
        }
        latencyOnly &= test.isLatencyOnly();
        maxNameWidth = Math.max(maxNameWidth, test.getMaxNameWidth());
    }

    /** Returns the plan for a resumed run, whose tables also show the kept results of tests that are not selected. */
    public RunPlan withAllTestsFormatted() {
        return formatsAllTests || selectedCount == tests.size() ? this : new RunPlan(tests, filter, inputFiles, true);
    }

    /** Returns all tests, including those that {@code --only} excludes. */
    public Plan getTests() {
        return tests;
    }

    public boolean isSelected(PlannedTest test) {
        return filter.matches(test);
    }

    public long getSelectedCount() {
        return selectedCount;
    }

    /** Returns all tests with their positions, and creates them lazily. */
    Stream<IndexedTest> streamTests() {
        Iterator<PlannedTest> iterator = tests.iterator();
        return LongStream.range(0, tests.size()).mapToObj(index -> new IndexedTest(index, iterator.next()));
    }

    /** Returns every batch file that was read. */
    public List<Path> getInputFiles() {
        return inputFiles;
    }

    public RequestedCpus getRequestedCpus() {
        return requestedCpus;
    }

    public boolean needsServer() {
        return needsServer;
    }

    /** Whether a test uses the run's own server, and not one that {@code --jvm} starts for each trial. */
    public boolean needsSession() {
        return needsSession;
    }

    public boolean usesSockets() {
        return usesSockets;
    }

    /** Whether an OpenCL test has {@code --jvm}. */
    public boolean hasForkedDeviceTest() {
        return hasForkedDeviceTest;
    }

    public boolean isLatencyOnly() {
        return latencyOnly;
    }

    /** Whether the tests have different {@code -R} values. */
    public boolean mixesPercentiles() {
        return mixesPercentiles;
    }

    /** Returns the width of the longest result name, in terminal columns. */
    public int getMaxNameWidth() {
        return maxNameWidth;
    }
}
