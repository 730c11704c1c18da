package perftest.run;

import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.io.TextOutput;
import perftest.plan.Plan;
import perftest.plan.PlannedTest;
import perftest.plan.Repetition;
import perftest.platform.MachineInfo;
import perftest.report.CompositeReport;
import perftest.report.PlanSignature;
import perftest.report.Report;
import perftest.result.Result;
import perftest.result.RunContext;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.session.ClientOptions;
import perftest.spec.Column;
import perftest.spec.Failure;
import perftest.spec.InputException;

/**
 * Runs the tests of a plan in order, and writes their reports.
 *
 * {@snippet :
 * RunOutcome outcome = new PlanRunner(new PlanBuilder().addBatchFile("batch/types").build())
 *         .addReport(ReportFormat.HTML, Path.of("run.html"))
 *         .runInProcess();
 * }
 *
 * <p>A test that fails or is skipped is a result with that status. A run throws {@link InputException} if a report's file
 * cannot be opened, {@link TextOutput.WriteException} if it cannot be written, and {@link Failure} if the server is unreachable
 * or is lost. The reports then hold the results so far.
 */
public final class PlanRunner {

    private final List<Function<OutputFiles, Report>> reportFactories = new ArrayList<>();
    private RunPlan plan;
    private List<String> command = List.of();
    private Map<String, String> runOptions = Map.of();
    private @Nullable Path resumeFile;
    private boolean interleaved;
    private Consumer<String> noticeListener = _ -> {};
    private BooleanSupplier stopRequest = () -> false;
    private UnaryOperator<PlannedTest> testMapper = UnaryOperator.identity();

    public PlanRunner(RunPlan plan) {
        this.plan = plan;
    }

    /** Adds a report that replaces {@code file}. */
    public PlanRunner addReport(ReportFormat format, Path file) {
        reportFactories.add(files -> format.createReport(files.open(file), plan));
        return this;
    }

    /** Adds a report in UTF-8. The run flushes {@code stream}, and does not close it. */
    public PlanRunner addReport(ReportFormat format, OutputStream stream) {
        reportFactories.add(_ -> format.createReport(TextOutput.wrap(stream, stopRequest), plan));
        return this;
    }

    /** Adds a custom report, which the run closes. */
    public PlanRunner addReport(Report report) {
        reportFactories.add(_ -> report);
        return this;
    }

    /** Sets the command line that the reports record. */
    public PlanRunner setCommand(List<String> words) {
        command = List.copyOf(words);
        return this;
    }

    /** Sets the options outside the plan that affect its results, by name. A resumed run must have the same. */
    public PlanRunner setRunOptions(Map<String, String> options) {
        runOptions = Map.copyOf(options);
        return this;
    }

    /**
     * Equivalent to {@code --resume}: keeps the complete tests of {@code jsonFile}, if it exists, and runs the others.
     * Add a {@link ReportFormat#JSON} report with the same file to save them.
     */
    public PlanRunner setResumeFile(Path jsonFile) {
        resumeFile = jsonFile;
        plan = plan.withAllTestsFormatted();
        return this;
    }

    /** Equivalent to {@code --interleave}: runs the first trial of every test, then the second, and so on. */
    public PlanRunner setInterleaved(boolean value) {
        interleaved = value;
        return this;
    }

    /** Sets the consumer of one-line messages about the run, such as what it has kept. */
    public PlanRunner setNoticeListener(Consumer<String> listener) {
        noticeListener = listener;
        return this;
    }

    /** Once {@code request} returns true, the running test ends with a partial result. Any thread may call it. */
    public PlanRunner setStopRequest(BooleanSupplier request) {
        stopRequest = request;
        return this;
    }

    /** Sets a function that replaces each test just before it runs, and so can depend on earlier results. */
    public PlanRunner setTestMapper(UnaryOperator<PlannedTest> mapper) {
        testMapper = mapper;
        return this;
    }

    /** Runs against a server that is started in this process, on the loopback interface. */
    public RunOutcome runInProcess() {
        return run(new ClientOptions(), true);
    }

    /** Runs against the server on {@code host}, at the default port. */
    public RunOutcome run(String host) {
        ClientOptions options = new ClientOptions();
        options.host = host;
        return run(options);
    }

    /** Runs against the server that {@code options} names. */
    public RunOutcome run(ClientOptions options) {
        return run(options, false);
    }

    private RunOutcome run(ClientOptions options, boolean startsServer) {
        AtomicBoolean reportFailed = new AtomicBoolean();
        RunContext context = RunContext.of(() -> reportFailed.get() || stopRequest.getAsBoolean())
                .withIntervalNs(options.intervalNs);
        ServerConnection server = new ClientConnection(options, startsServer, context);
        List<Result> results = new ArrayList<>();
        try (CompositeReport reports = new CompositeReport(() -> reportFailed.set(true))) {
            RunStatus status =
                    run(new ServerTarget(plan, server, context), reports, context.stopRequest(), results::add);
            return new RunOutcome(status, List.copyOf(results));
        } finally {
            server.disconnect();
        }
    }

    /**
     * Runs on any target, and retains no result, so that memory use does not depend on the size of the plan.
     *
     * @param reports the caller closes it, and with it the reports of {@code addReport}
     */
    public RunStatus run(RunTarget target, CompositeReport reports) {
        return run(target, reports, stopRequest, _ -> {});
    }

    private RunStatus run(
            RunTarget target, CompositeReport reports, BooleanSupplier stop, Consumer<Result> resultConsumer) {
        OutputFiles files = new OutputFiles(plan.getInputFiles(), stopRequest).setMakesBackups(resumeFile == null);
        reportFactories.forEach(factory -> reports.add(factory.apply(files)));
        StatusCollector collector = new StatusCollector(resultConsumer);
        reports.add(collector);
        if (interleaved && plan.getSelectedCount() > Interleaver.MAX_TESTS) {
            throw new InputException("--interleave takes at most " + Interleaver.MAX_TESTS + " tests, and the plan has "
                    + plan.getSelectedCount() + "; select fewer with --only");
        }
        long remainingCount;
        try (Resumption resumption = new Resumption(plan, noticeListener)) {
            begin(target, reports, resumption);
            BooleanSupplier canContinue =
                    () -> !stop.getAsBoolean() && target.getAbortReason().isEmpty();
            remainingCount = resumption.getPendingCount() - runTests(target, reports, resumption, canContinue);
        }
        Optional<String> abortReason = target.getAbortReason();
        if (abortReason.isPresent()) {
            throw new Failure(
                    abortReason.get() + (remainingCount == 0 ? "" : "; " + remainingCount + " more tests did not run"));
        }
        return stop.getAsBoolean() ? RunStatus.INTERRUPTED : collector.getStatus();
    }

    /** Connects. No report is written before the file to resume has passed every check. */
    private void begin(RunTarget target, Report reports, Resumption resumption) {
        Plan tests = plan.getTests();
        if (resumeFile == null) {
            reports.planLoaded(() -> PlanSignature.of(tests, runOptions));
        } else {
            PlanSignature signature = PlanSignature.of(tests, runOptions);
            resumption.loadCheckpoint(resumeFile, signature, target);
            reports.planLoaded(() -> signature);
        }
        RunTarget.Machines machines =
                resumption.getPendingCount() > 0 ? target.connect() : new RunTarget.Machines(Map.of(), List.of());
        reports.begin(resumption.mergeRunInfo(new RunInfo(
                command,
                Instant.now(),
                tests.getLevelNames(),
                MachineInfo.describe(),
                machines.server(),
                machines.hosts())));
        resumption.getKeptResults().ifPresent(reports::resume);
    }

    /** Returns the number of tests that started. */
    private long runTests(RunTarget target, Report reports, Resumption resumption, BooleanSupplier canContinue) {
        ResultSequencer sequencer = new ResultSequencer(plan, resumption, reports);
        Stream<IndexedTest> pending =
                plan.streamTests().filter(test -> plan.isSelected(test.test()) && !resumption.isKept(test.index()));
        long startedCount = 0;
        if (interleaved) {
            List<IndexedTest> tests = pending.map(test -> new IndexedTest(test.index(), testMapper.apply(test.test())))
                    .toList();
            if (!tests.isEmpty()
                    && tests.stream()
                            .allMatch(test -> test.test()
                                    .plan()
                                    .getDuration()
                                    .repetition()
                                    .equals(new Repetition.Fixed(1)))) {
                noticeListener.accept("--interleave has no effect, since every test has one trial; add --trials");
            }
            startedCount = new Interleaver(target, reports, sequencer, canContinue).run(tests);
        } else {
            reports.passStarted(0, resumption.getPendingCount());
            for (Iterator<IndexedTest> iterator = pending.iterator();
                    canContinue.getAsBoolean() && iterator.hasNext();
                    startedCount++) {
                IndexedTest next = iterator.next();
                Report testReport = sequencer.createTestReport(next.index());
                PlannedTest test = testMapper.apply(next.test());
                testReport.testStarted(test);
                target.runTest(test, testReport);
            }
        }
        sequencer.replayBefore(Long.MAX_VALUE);
        return startedCount;
    }

    private static final class StatusCollector implements Report {
        private final Consumer<Result> resultConsumer;
        private final Set<Status> statuses = EnumSet.noneOf(Status.class);
        private boolean boundMissed;

        StatusCollector(Consumer<Result> resultConsumer) {
            this.resultConsumer = resultConsumer;
        }

        @Override
        public void result(Result result) {
            statuses.add(result.status());
            boundMissed |= result.has(Column.MISSED);
            resultConsumer.accept(result);
        }

        RunStatus getStatus() {
            if (statuses.contains(Status.FAILED)) {
                return RunStatus.FAILED;
            } else if (!statuses.contains(Status.OK)) {
                return RunStatus.ALL_SKIPPED;
            }
            return boundMissed ? RunStatus.BOUND_MISSED : RunStatus.OK;
        }

        @Override
        public void close() {}
    }
}
