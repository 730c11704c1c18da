package perftest.cli.command;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import perftest.cli.console.SignalHandler;
import perftest.cli.console.Terminal;
import perftest.cli.launch.Installation;
import perftest.option.Getopt;
import perftest.run.PlanBuilder;
import perftest.run.RunPlan;
import perftest.spec.InputException;
import perftest.text.Text;

/**
 * A parsed command line that runs tests or a server, and the process that it runs in.
 *
 * @param arguments as the reports record them
 */
record RunRequest(
        List<String> arguments,
        RunOptions options,
        Getopt parsed,
        ProcessContext process,
        Terminal terminal,
        SignalHandler signals) {
    private static final Set<String> MEASUREMENT_OPTIONS =
            Set.of("--ssh", "--pairs", "--serial", "--unpinned", "--bind", "--shm-dir");

    EndpointConfig createEndpointConfig() {
        return new EndpointConfig(options, process);
    }

    RunPlan loadPlan() {
        PlanBuilder builder = new PlanBuilder(
                        Installation.getHome().resolve("batch"), parsed.getOwnOptions(), process.environment())
                .addOptions(parsed.settings());
        // Levels keep their command-line order, which the two lists in RunOptions do not record.
        for (Getopt.ParsedOption option : parsed.getParsedOwnOptions()) {
            if (option.spelling().equals("--sweep")) {
                builder.addSweep(Objects.requireNonNull(option.value()));
            } else if (option.spelling().equals("-b") || option.spelling().equals("--batch")) {
                builder.addBatchFile(Objects.requireNonNull(option.value()));
            }
        }
        options.overrides.forEach(builder::addOverrides);
        options.longRun.namePatterns.forEach(builder::addNamePattern);
        options.longRun.validate(options.files.json);
        RunPlan plan = options.longRun.resume ? builder.build().withAllTestsFormatted() : builder.build();
        options.table.validate(plan.mixesPercentiles());
        options.files.parseColumns(options.files.describeRun(plan));
        if (options.timeline != null && plan.hasForkedDeviceTest()) {
            throw new InputException("--timeline cannot record a test that --jvm runs in another process");
        }
        return plan;
    }

    /** Returns the HOST operand, and checks that no option names another server. */
    Optional<String> parseHost() {
        List<String> operands = parsed.operands();
        long serverOptionCount = Stream.of(options.ssh, options.hosts, options.hostfile)
                        .filter(Objects::nonNull)
                        .count()
                + (options.loopback ? 1 : 0);
        if (operands.size() > 1) {
            throw new InputException("expected one HOST, got " + Text.quote(operands.get(0)) + " and "
                    + Text.quote(operands.get(1)) + "; is an option's name missing?");
        } else if (operands.size() + serverOptionCount > 1) {
            throw new InputException("give only one of HOST, -l"
                    + (options.hasHostList() ? ", --ssh, --hosts and --hostfile" : " and --ssh")
                    + (operands.isEmpty() ? "" : "; " + Text.quote(operands.getFirst()) + " was parsed as a HOST"));
        } else if (operands.contains("")) {
            throw new InputException("HOST is empty");
        }
        return operands.stream().findFirst();
    }

    /** Returns the run options that affect the results, which a resumed run must therefore repeat. */
    Map<String, String> getMeasurementOptions() {
        Map<String, String> values = new HashMap<>();
        for (Getopt.ParsedOption option : parsed.getParsedOwnOptions()) {

            if (MEASUREMENT_OPTIONS.contains(option.spelling())) {
                values.put(option.spelling(), Objects.requireNonNullElse(option.value(), "on"));
            }
        }
        parseHost().ifPresent(host -> values.put("HOST", host));
        return values;
    }

    boolean hasServer(Optional<String> host) {
        return host.isPresent() || options.loopback || options.ssh != null;
    }

    void rejectServerOptions() {
        if (options.keep || options.open) {
            throw new InputException(
                    (options.keep ? "--keep" : "--open") + " is for a server: give it with no HOST, -l or --ssh");
        }
    }
}
