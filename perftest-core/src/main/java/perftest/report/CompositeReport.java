package perftest.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import perftest.io.TextOutput;
import perftest.measure.DeviceEvent;
import perftest.measure.TrialSamples;
import perftest.plan.PlannedTest;
import perftest.result.IntervalReport;
import perftest.result.Progress;
import perftest.result.Result;
import perftest.result.RunInfo;

/** Forwards each event to several reports. A write error does not affect the others; {@link #close} throws the first one. */
public final class CompositeReport implements Report {
    private final List<Report> reports = new ArrayList<>();
    private final Runnable onWriteError;
    private TextOutput.@Nullable WriteException firstError;
    private int lastReportCount;

    public CompositeReport(Runnable onWriteError) {
        this.onWriteError = onWriteError;
    }

    public void add(Report report) {
        reports.add(reports.size() - lastReportCount, report);
    }

    /** Adds a report that receives each event after those that {@link #add} adds, even later. */
    public void addLast(Report report) {
        reports.add(report);
        lastReportCount++;
    }

    @Override
    public void begin(RunInfo run) {
        forEachReport(report -> report.begin(run));
    }

    @Override
    public void testStarted(PlannedTest test) {
        forEachReport(report -> report.testStarted(test));
    }

    @Override
    public void onProgress(Progress progress) {
        forEachReport(report -> report.onProgress(progress));
    }

    @Override
    public void onTrialStarted(int number) {
        forEachReport(report -> report.onTrialStarted(number));
    }

    @Override
    public void onInterval(IntervalReport interval) {
        forEachReport(report -> report.onInterval(interval));
    }

    @Override
    public void onDeviceEvent(DeviceEvent event) {
        forEachReport(report -> report.onDeviceEvent(event));
    }

    @Override
    public boolean acceptsSamples() {
        return reports.stream().anyMatch(Report::acceptsSamples);
    }

    @Override
    public void onSamples(TrialSamples samples) {
        forEachReport(report -> report.onSamples(samples));
    }

    @Override
    public void result(Result result) {
        forEachReport(report -> report.result(result));
    }

    @Override
    public void draft(Result result) {
        forEachReport(report -> report.draft(result));
    }

    @Override
    public void planLoaded(Supplier<PlanSignature> signature) {
        forEachReport(report -> report.planLoaded(signature));
    }

    @Override
    public void resume(KeptResults kept) {
        forEachReport(report -> report.resume(kept));
    }

    @Override
    public void passStarted(int trialNumber, long testCount) {
        forEachReport(report -> report.passStarted(trialNumber, testCount));
    }

    @Override
    public void testReplayed(PlannedTest test) {
        forEachReport(report -> report.testReplayed(test));
    }

    @Override
    public void flush() {
        forEachReport(Report::flush);
    }

    @Override
    public void save(long testIndex, Result result) {
        forEachReport(report -> report.save(testIndex, result));
    }

    @Override
    public void commit(long testIndex, Result result) {
        forEachReport(report -> report.commit(testIndex, result));
    }

    @Override
    public void testEnded() {
        forEachReport(Report::testEnded);
    }

    @Override
    public void close() {
        // A custom report that throws must not leave the others open.
        CloseHelper.closeAll(reports.stream()
                .<AutoCloseable>map(report -> () -> callReport(report, Report::close))
                .toList());
        if (firstError != null) {
            throw firstError;
        }
    }

    private void forEachReport(Consumer<Report> call) {
        reports.forEach(report -> callReport(report, call));
    }

    private void callReport(Report report, Consumer<Report> call) {
        try {
            call.accept(report);
        } catch (TextOutput.WriteException e) {
            firstError = firstError == null ? e : firstError;
            onWriteError.run();
        }
    }
}
