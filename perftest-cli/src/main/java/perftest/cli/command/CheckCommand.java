package perftest.cli.command;

import com.beust.jcommander.Parameter;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import perftest.cli.console.ExitCode;
import perftest.cli.console.ProgressLog;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.cli.launch.Installation;
import perftest.io.TextOutput;
import perftest.option.Getopt;
import perftest.option.Option;
import perftest.option.Settings;
import perftest.plan.FlowPlan;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.report.CompositeReport;
import perftest.report.LinkCheck;
import perftest.report.Report;
import perftest.report.html.CheckPage;
import perftest.report.table.CheckScreen;
import perftest.result.RunInfo;
import perftest.run.RunPlan;
import perftest.spec.CpuOptions;
import perftest.spec.Direction;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.text.Bitrates;
import perftest.text.Decimals;
import perftest.text.Units;
import perftest.text.Words;

/** {@code perftest check}: runs {@code batch/check}, and summarizes the results. */
public final class CheckCommand extends BatchRun {
    public static final String NAME = "check";

    private static final String USAGE = """
            Usage: perftest check HOST [--expect RATE] [--html FILE]
                   perftest check --ssh [USER@]HOST | -l

            Measures a link's latency, idle and loaded, its TCP throughput each way and
            both at once, and its UDP loss and jitter. It then reports the bottleneck
            in each direction. Start perftest with no arguments on HOST first.
            """;

    /** The test options that apply to every line of the batch file, and to the load. */
    private static final List<Option<?>> TUNING_OPTIONS = List.of(
            Options.THREADS,
            Options.CONGESTION,
            Options.SEND_BUFFER,
            Options.RECEIVE_BUFFER,
            Options.DSCP,
            Options.IO,
            Options.SLEEP);

    private static final List<Option<?>> TEST_OPTIONS = Stream.concat(
                    TUNING_OPTIONS.stream(),
                    Stream.<Option<?>>of(
                            Options.DURATION,
                            Options.WARMUP_TIME,
                            Options.DEVICE,
                            Options.SOURCE_PORT,
                            CpuOptions.CLIENT,
                            CpuOptions.SERVER))
            .toList();

    private static final List<String> UNSUPPORTED_OPTIONS = Words.split(
            "--batch --sweep --override --only --resume --interleave --ranks --csv-table --brief --units --numeric"
                    + " --timeline --intervals --samples --final --interval --keep --open --max-clients --hosts --hostfile --pairs --serial --plugin");

    private static final double UDP_TO_TCP_RATE_RATIO = 0.5;

    /** Above this rate, one UDP thread is limited by the hosts and not by the link. */
    private static final double MAX_UDP_BITRATE = 1e9;

    private static final long DURATION_NS = 1500 * Units.MILLISECOND_NS;
    private static final double LONG_PATH_RTT_US = 5000;

    private final LinkCheck check;

    private CheckCommand(RunRequest request, double expectedBitrate) {
        super(request);
        check = new LinkCheck(expectedBitrate);
    }

    static final class CheckOptions extends RunOptions {
        @Parameter(
                order = 0,
                category = "Verdict",
                names = "--expect",
                placeholder = "RATE",
                description = "exit 3 if TCP reaches under 90% of RATE in either direction, as in 10G")
        double expectedBitrate = Double.NaN;
    }

    static Help.Page createHelpPage() {
        String testOptions = TEST_OPTIONS.stream().map(Option::shortestSpelling).collect(Collectors.joining(", "));
        return new Help.Page(
                USAGE + "\nIt accepts these test options: " + testOptions + ".\n",
                new Arguments(new CheckOptions(), List.of(), Options.TABLE)
                        .listEntries().stream()
                                .filter(entry -> !entry.hasSpelling(UNSUPPORTED_OPTIONS))
                                .toList());
    }

    /** Returns a check with the {@code --expect} of {@code run} and no results, or empty if another command saved {@code run}. */
    static Optional<LinkCheck> restoreCheck(RunInfo run) {
        List<String> words = run.command();
        if (words.size() < 2 || !words.get(1).equals(NAME)) {
            return Optional.empty();
        }
        // Only the syntax is parsed, since a directory that the command named may not exist on this host.
        Getopt parsed = new Getopt(
                words.subList(2, words.size()),
                new Arguments(new CheckOptions(), List.of(), Options.TABLE)
                        .getParsed()
                        .getOwnOptions(),
                Options.TABLE);
        double expectedBitrate = Double.NaN;
        for (Getopt.ParsedOption option : parsed.getParsedOwnOptions()) {
            if (option.spelling().equals("--expect")) {
                expectedBitrate = Bitrates.parse(Objects.requireNonNull(option.value()));
            }
        }
        return Optional.of(new LinkCheck(expectedBitrate));
    }

    public static ExitCode run(
            List<String> arguments, ProcessContext process, Terminal terminal, SignalHandler signals) {
        CheckOptions options = new CheckOptions();
        Arguments boundArguments = new Arguments(options, arguments, Options.TABLE);
        Getopt parsed = boundArguments.getParsed();
        if (options.help || options.version) {
            terminal.getStandardOutput().write(options.help ? createHelpPage().format() : Help.formatVersion());
            return ExitCode.OK;
        }
        Stream<String> unsupported = Stream.concat(
                parsed.getParsedOwnOptions().stream()
                        .map(Getopt.ParsedOption::spelling)
                        .filter(spelling -> !Collections.disjoint(
                                UNSUPPORTED_OPTIONS,
                                List.of(boundArguments.findParameter(spelling).names()))),
                parsed.settings().texts().keySet().stream()
                        .map(Options.TABLE::getOption)
                        .filter(option -> !TEST_OPTIONS.contains(option))
                        .map(Option::shortestSpelling));
        unsupported.findFirst().ifPresent(spelling -> {
            throw new InputException("check does not support " + spelling
                    + ", because its tests and output are fixed; see perftest check --help");
        });
        List<String> withBatchFile = Stream.concat(
                        Stream.of(
                                "-b",
                                Installation.getHome().resolve("batch/check").toString()),
                        arguments.stream())
                .toList();
        RunRequest request = new RunRequest(
                Stream.concat(Stream.of(NAME), arguments.stream()).toList(),
                options,
                new Getopt(withBatchFile, parsed.getOwnOptions(), Options.TABLE),
                process,
                terminal,
                signals);
        Optional<String> host = request.parseHost();
        if (!request.hasServer(host) && !options.dryRun) {
            throw new InputException("check needs a HOST that runs perftest, or --ssh HOST, or -l");
        }

        return new CheckCommand(request, options.expectedBitrate).run(host, Optional.empty());
    }

    @Override
    ProgressLog.StandardOutputContent addTable(RunPlan plan, CompositeReport reports, boolean mayPrint) {
        reports.add(check);
        if (mayPrint) {
            reports.add(new CheckScreen(check, terminal.getStandardOutput()));
        }
        return mayPrint && !options.table.extra
                ? ProgressLog.StandardOutputContent.SUMMARY
                : ProgressLog.StandardOutputContent.NOTHING;
    }

    @Override
    Report createHtmlReport(TextOutput output) {
        return new CheckPage(check, output);
    }

    @Override
    PlannedTest adjustTest(PlannedTest test) {
        Settings commandLine = request.parsed().settings();
        FlowPlan flow = test.plan().getPrimaryFlow();
        Settings settings = test.plan().settings();
        long durationNs = flow.isLossy() ? Units.SECOND_NS : DURATION_NS;
        if (flow.isLossy()) {
            double bitrate = Math.min(
                    MAX_UDP_BITRATE, UDP_TO_TCP_RATE_RATIO * check.getTcpBitrate(Direction.of(flow.initiator())));
            settings = bitrate >= 1 ? settings.with(Options.BITRATE, Decimals.formatSignificant(bitrate, 2)) : settings;
        } else if (settings.has(Options.LOAD)) {
            durationNs = Math.max(durationNs, check.getTcpDurationNs());
            String tuning = TUNING_OPTIONS.stream()
                    .filter(commandLine::has)
                    .map(option -> " " + option.spelling() + " '" + commandLine.text(option) + "'")
                    .collect(Collectors.joining());
            settings = settings.with(Options.LOAD, settings.text(Options.LOAD) + tuning);
        } else if (flow.isPaced() || check.getIdleRoundTripUs() >= LONG_PATH_RTT_US) {
            return test;
        }
        return new PlannedTest(
                test.path(),
                new TestPlan(
                        commandLine.has(Options.DURATION)
                                ? settings
                                : settings.with(Options.DURATION, Units.formatDuration(durationNs))));
    }

    @Override
    ExitCode adjustExitCode(ExitCode exitCode) {
        return check.isBelowExpected() ? ExitCode.BOUND_MISSED : check.passes() ? ExitCode.OK : exitCode;
    }
}
