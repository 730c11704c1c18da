package perftest.cluster;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import perftest.control.RecordCodec;
import perftest.io.TextOutput;
import perftest.plan.PlannedTest;
import perftest.plan.TestPlan;
import perftest.platform.MachineInfo;
import perftest.platform.cpu.CpuList;
import perftest.platform.jvm.HeapCollector;
import perftest.report.CompositeReport;
import perftest.report.Report;
import perftest.report.file.CsvFile;
import perftest.report.file.JsonFile;
import perftest.report.file.SavedRun;
import perftest.report.html.HtmlReport;
import perftest.report.table.BandwidthUnit;
import perftest.report.table.PairTable;
import perftest.result.Result;
import perftest.result.RunInfo;
import perftest.result.Status;
import perftest.session.ClientOptions;
import perftest.spec.Column;

/**
 * Fake hosts that reply to each command immediately with a scripted result. {@code bench/run coordinator} uses them
 * too.
 */
public final class ScriptedHosts {
    interface Script {
        /** Returns null to simulate the loss of the client. */
        Result getResult(HostPair pair);
    }

    final HostRegistry hosts;
    final List<PairCommand> commands = new ArrayList<>();
    boolean recordsCommands = true;
    boolean stopping;

    ScriptedHosts(int count, Script script) {
        hosts = new HostRegistry(
                IntStream.range(0, count).mapToObj(rank -> "node" + rank).toList(), notice -> {}, () -> stopping);
        for (int rank = 0; rank < count; rank++) {
            int client = rank;
            hosts.get(rank).address = "node" + rank;
            hosts.get(rank).connection = new HostState.Connection(
                    message -> {
                        if (message instanceof ClusterMessage.Run(PairCommand command)) {
                            hosts.enqueue(client, createReply(copy(command), script));
                        }
                    },
                    () -> {});
            hosts.enqueue(
                    rank,
                    new ClusterMessage.Ready(
                            1, "token", "kernel" + rank, CpuList.parse("0-4095"), MachineInfo.describe()));
        }
        hosts.awaitStart(started -> {});
    }

    /** The coordinator reuses the command's mutable options, which a channel encodes at once. */
    private static PairCommand copy(PairCommand command) {
        return RecordCodec.decode(PairCommand.class, new ByteArrayInputStream(RecordCodec.encode(command)));
    }

    private ClusterMessage createReply(PairCommand command, Script script) {
        if (recordsCommands) {
            commands.add(command);
        }
        Result result = script.getResult(command.pair());
        if (result == null) {
            return new ClusterMessage.Lost("it died");
        }
        return new ClusterMessage.Done(
                command.pair().server(),
                List.of(JsonFile.formatLine(
                        command.addPairColumns(List.of(result)).get(0))),
                result.status() != Status.OK);
    }

    void run(Pairing pairing, Report report) {
        report.begin(
                new RunInfo(List.of("perftest"), Instant.EPOCH, List.of(), Map.of(), Map.of(), hosts.describeHosts()));
        new Coordinator(hosts, pairing, false, new ClientOptions(), Coordinator.Log.NONE, () -> stopping)
                .run(new PlannedTest(List.of(), TestPlan.parse("-t tag_bw")), report);
    }

    /**
     * Takes HOSTS RUN.json DIRECTORY. Every pair reports the run's first result with noise, and node7 sends at half
     * rate.
     */
    public static void main(String[] arguments) {
        HeapCollector.enable();
        Result template = SavedRun.read(Path.of(arguments[1])).results().get(0);
        Random random = new Random(1);
        ScriptedHosts scripted = new ScriptedHosts(
                Integer.parseInt(arguments[0]),
                pair -> template.with(Map.of(
                        Column.BANDWIDTH_MIB_S, (pair.client() == 7 ? 500 : 1100) + 20 * random.nextGaussian())));
        scripted.recordsCommands = false;
        Function<String, TextOutput> file = name -> TextOutput.open(Path.of(arguments[2], name), () -> false);
        try (CompositeReport reports = new CompositeReport(() -> {})) {
            reports.add(new CsvFile(file.apply("run.csv")));
            reports.add(new JsonFile(file.apply("run.json")));
            reports.add(new HtmlReport(file.apply("run.html"), List.of("run")));
            reports.add(new PairTable(file.apply("table"), BandwidthUnit.BITS, false));
            scripted.run(Pairing.ALL, reports);
        }
    }
}
