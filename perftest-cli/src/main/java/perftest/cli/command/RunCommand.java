package perftest.cli.command;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import perftest.cli.console.ExitCode;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.cli.launch.LauncherRank;
import perftest.option.Getopt;
import perftest.option.Settings;
import perftest.plan.TransportType;
import perftest.spec.CpuOptions;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.text.Units;

/** {@code perftest} without a subcommand: selects between serving, a run against one server, and a cluster run. */
public final class RunCommand {
    private static final long ERROR_DELAY_NS = 5 * Units.SECOND_NS;

    private RunCommand() {}

    public static ExitCode run(
            List<String> arguments, ProcessContext process, Terminal terminal, SignalHandler signals) {
        Optional<LauncherRank> ranks = LauncherRank.of(process.environment());
        try {
            RunOptions options = new RunOptions();
            Getopt parsed = new Arguments(options, arguments, Options.TABLE).getParsed();
            ranks = options.usesRanks() ? ranks : Optional.empty();
            return dispatch(new RunRequest(arguments, options, parsed, process, terminal, signals), ranks);
        } catch (InputException e) {
            // Most errors are the same on every rank. The client prints first, and the launcher then ends the job.
            if (ranks.isPresent() && !ranks.get().isClient()) {
                LockSupport.parkNanos(ERROR_DELAY_NS);
            }
            throw Iperf3OptionTranslator.suggestTranslation(arguments)
                    .map(InputException::new)
                    .orElse(e);
        }
    }

    private static ExitCode dispatch(RunRequest request, Optional<LauncherRank> ranks) {
        RunOptions options = request.options();
        boolean mayPrint = ranks.isEmpty() || ranks.get().isClient();
        if (options.help || options.version) {
            String text =
                    options.help ? Help.formatMain(request.parsed().operands().contains("all")) : Help.formatVersion();
            request.terminal().getStandardOutput().write(mayPrint ? text : "");
            return ExitCode.OK;
        }
        options.plugins.loadPlugins();
        Optional<String> host = request.parseHost();
        if (options.maxClients > 1 && !options.keep) {
            throw new InputException("--max-clients is for a server with --keep");
        }
        boolean requestsPairs = options.pairs != null || options.serial;
        if (options.hasHostList()
                || ranks.filter(job -> job.size() > 2 || requestsPairs).isPresent()) {
            return ClusterCommand.run(request, host, ranks);
        } else if (requestsPairs) {
            throw new InputException((options.serial ? "--serial" : "--pairs")
                    + " needs --hosts, --hostfile, or the ranks of a launcher");
        } else if (!mayPrint) {
            return options.dryRun ? ExitCode.OK : ServerCommand.serveAsRank(request, ranks.get());
        } else if (ranks.isPresent()) {
            host = Optional.of(ranks.get().resolveServerHost(host, options.dryRun));
        }
        Settings settings = request.parsed().settings();
        if (request.hasServer(host) || options.dryRun || TransportType.OPENCL.equals(settings.get(Options.TRANSPORT))) {
            return new BatchRun(request).run(host, ranks);
        }
        if (!settings.without(CpuOptions.CLIENT)
                        .without(CpuOptions.SERVER)
                        .texts()
                        .isEmpty()
                || !options.batches.isEmpty()
                || !options.sweeps.isEmpty()
                || !options.overrides.isEmpty()
                || options.longRun.isAnySet()) {
            request.terminal()
                    .logMessage(
                            "no HOST given: running as a server, which ignores test options; set them on the client");
        }
        return ServerCommand.serve(request);
    }
}
