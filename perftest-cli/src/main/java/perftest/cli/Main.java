package perftest.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import perftest.cli.command.CheckCommand;
import perftest.cli.command.ClassArchiveTraining;
import perftest.cli.command.CompareCommand;
import perftest.cli.command.DevicesCommand;
import perftest.cli.command.ProcessContext;
import perftest.cli.command.PublishCommand;
import perftest.cli.command.ReportCommand;
import perftest.cli.command.RunCommand;
import perftest.cli.console.ExitCode;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.cli.launch.ChildMain;
import perftest.cli.launch.ChildProcess;
import perftest.cli.launch.NativeLibraryDirectory;
import perftest.cli.launch.PrestartedServer;
import perftest.io.TextOutput;
import perftest.measure.Clock;
import perftest.plan.TransportRegistry;
import perftest.platform.jvm.HeapCollector;
import perftest.spec.Failure;
import perftest.spec.InputException;

/** The {@code perftest} command. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        PrestartedServer.startIfLikely(List.of(arguments));
        NativeLibraryDirectory.configure();
        HeapCollector.enable();
        ProcessContext context = new ProcessContext(System.getenv(), Clock.SYSTEM);
        SignalHandler signals = new SignalHandler(context.timeoutClock());
        Runtime.getRuntime().addShutdownHook(new Thread(signals::onSignal, "perftest-signal"));
        ExitCode exitCode = run(List.of(arguments), context, Terminal.ofProcess(signals::wasSignalled), signals);
        PrestartedServer.discard();
        if (!signals.wasSignalled()) {
            System.exit(exitCode.code);
        }
    }

    static ExitCode run(List<String> arguments, ProcessContext context, Terminal terminal, SignalHandler signals) {
        ExitCode exitCode = runAndReportErrors(terminal, () -> dispatch(arguments, context, terminal, signals));
        ExitCode finalExitCode = runAndReportErrors(terminal, () -> {
            terminal.flushResults();
            return exitCode;
        });
        terminal.close();
        signals.finish();
        return finalExitCode;
    }

    private static ExitCode runAndReportErrors(Terminal terminal, Supplier<ExitCode> action) {
        try {
            return action.get();
        } catch (InputException e) {
            terminal.logMessage(Failure.describe(e));
            return ExitCode.INVALID_INPUT;
        } catch (Failure | TextOutput.WriteException e) {
            terminal.logMessage(String.valueOf(e.getMessage()));
            return ExitCode.FAILED;
        } catch (OutOfMemoryError e) {
            terminal.logMessage(Failure.describe(e));
            return ExitCode.FAILED;
        } catch (RuntimeException | Error e) {
            StackTraceElement[] trace = e.getStackTrace();
            terminal.logMessage("internal error: " + e + (trace.length > 0 ? " in " + trace[0] : ""));
            return ExitCode.FAILED;
        }
    }

    private static ExitCode dispatch(
            List<String> arguments, ProcessContext context, Terminal terminal, SignalHandler signals) {
        List<String> operands = arguments.subList(Math.min(1, arguments.size()), arguments.size());
        if (!arguments.isEmpty()
                && List.of(ChildProcess.SERVER, ChildProcess.AGENT, ChildProcess.TRIAL)
                        .contains(arguments.getFirst())) {
            // A child's operands are the paths of its parent's plug-ins.
            operands.forEach(path -> TransportRegistry.loadPlugin(Path.of(path)));
        }
        return switch (arguments.isEmpty() ? "" : arguments.get(0)) {
            case CheckCommand.NAME -> CheckCommand.run(operands, context, terminal, signals);
            case "report" -> new ReportCommand().run(operands, terminal);
            case "compare" -> new CompareCommand().run(operands, terminal);
            case "publish" -> new PublishCommand(context.environment()).run(operands, terminal);
            case "devices" -> new DevicesCommand().run(operands, terminal);
            case ChildProcess.SERVER -> ChildMain.runServer(signals);
            case ChildProcess.AGENT -> ChildMain.runAgent(signals);
            case ChildProcess.TRIAL -> ChildMain.runTrial(signals);
            case ClassArchiveTraining.COMMAND -> ClassArchiveTraining.run(signals);
            default -> RunCommand.run(arguments, context, terminal, signals);
        };
    }
}
