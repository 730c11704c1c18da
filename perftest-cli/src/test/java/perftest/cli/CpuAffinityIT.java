package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static perftest.cli.Waits.waitUntil;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import perftest.platform.cpu.CpuList;
import perftest.report.file.SavedRun;
import perftest.result.Result;
import perftest.spec.Column;

/** Which CPUs a test selects, and its warnings when it does not get their time. */
@Tag("system")
@Isolated
class CpuAffinityIT extends CommandTestBase {
    private static final String UNBOUNDED = "-l -t tag_lat -w 0 --rate 10 -n 0 --interval 100ms --json first.json";

    private static List<String> getPinnedCpus(Result result) {
        return List.of(result.facts().get("client_pinned"), result.facts().get("server_pinned"));
    }

    @Test
    void concurrentRunsPinToDisjointCpus() {
        assumeTrue(CpuList.readUsable().getCpuIds().size() > 1, "this machine has one CPU");
        TestProcess first = startPerftest(UNBOUNDED).awaitProgressRow();
        Result second = runForResults("-l -t tag_lat -w 0 -n 10").getFirst();
        first.sendSignal("INT");
        first.assertExitCode(130);

        List<String> firstCpus = getPinnedCpus(readResults("first.json").getFirst());
        assertThat(firstCpus).doesNotHaveDuplicates().allMatch(cpu -> cpu.matches("\\d+"));
        assertThat(getPinnedCpus(second)).doesNotContainAnyElementsOf(firstCpus);
        assertThat(getPinnedCpus(
                        runForResults("-l -t tag_lat -w 0 -n 10 --unpinned").getFirst()))
                .containsOnly("no");
    }

    @Test
    void cpuQuotaSelectsSleepingAndThrottlingIsNamed() throws IOException {
        boolean unified = Files.exists(Path.of("/sys/fs/cgroup/cgroup.controllers"));
        Path group = Path.of(
                "/sys/fs/cgroup",
                unified ? "" : "cpu",
                "perftest-" + ProcessHandle.current().pid());
        assumeTrue(isRoot() && group.toFile().mkdir(), "making a control group needs root");
        closeAfterTest(() -> waitUntil("the control group's removal", group.toFile()::delete));
        Path limit = group.resolve(unified ? "cpu.max" : "cpu.cfs_quota_us");
        assumeTrue(Files.exists(limit), "the control groups have no CPU controller");
        Files.writeString(limit, "50000");
        writeFile("tests", "default --rate 100 -n 20 -w 0\nspinning -E poll -w 0 --duration 1\n");
        startShell("echo $$ >" + group + "/cgroup.procs && perftest -l -b tests --json run.json")
                .assertExitCode(0);
        List<Result> results = readResults("run.json");

        assertThat(results).extracting(result -> result.options().get("wait")).containsExactly("sleep", "poll");
        assertThat(results.getFirst().text(Column.NOTES))
                .contains("a CPU quota of 0.5 is too small")
                .doesNotContain("shared a core");
        assertThat(results.get(1).text(Column.NOTES)).contains("CPU quota throttled it");
    }

    @Test
    void explicitCpuMayBeOutsideTheInheritedMask() {
        List<Integer> usable = CpuList.readUsable().getCpuIds();
        assumeTrue(usable.size() > 1, "this machine has one CPU");

        startCommand("taskset -c " + usable.getFirst() + " perftest -l -t tag_lat -w 0 -n 10 --json run.json -c "
                        + usable.get(1))
                .assertExitCode(0);

        assertThat(getPinnedCpus(readResults("run.json").getFirst()))
                .containsExactly("" + usable.get(1), "" + usable.getFirst());
        assertThat(readResults("run.json").getFirst().text(Column.NOTES)).doesNotContain("outnumber", "shared a core");
    }

    @Test
    void offlineCpuIsNotCounted() {
        List<Integer> usable = CpuList.readUsable().getCpuIds();
        assumeTrue(usable.size() > 1, "this machine has one CPU");
        writeFile("online", usable.getFirst() + "\n");

        startShellInMountNamespace(
                        "mount --bind online /sys/devices/system/cpu/online; perftest -l -t tag_lat -w 0 -n 10 --json run.json")
                .assertExitCode(0);

        assertThat(SavedRun.read(directory.resolve("run.json")).run().client())
                .containsEntry("cpus", "" + usable.getFirst());
        assertThat(readResults("run.json").getFirst().text(Column.NOTES)).contains("outnumber");
    }

    @Test
    void preemptionByAnotherProcessIsNamed() {
        List<Integer> usable = CpuList.readUsable().getCpuIds();
        assumeTrue(usable.size() > 1, "this machine has one CPU");
        for (int index = 0; index < 6; index++) {
            startCommand(
                    "taskset -c " + usable.getFirst() + " timeout " + Waits.TIMEOUT_S + " sh -c 'while :; do :; done'");
        }

        // Only the end with the longer run delay is named. The client blocks on a full ring, so it has little.
        assertThat(runForResults("-l -x shm -t tag_bw -s 1M -V -E sleep -w 0 -c " + usable.get(1) + " --server-cpus "
                                + usable.getFirst())
                        .getFirst()
                        .text(Column.NOTES))
                .contains("the server's measuring thread was preempted");
    }

    @Test
    void bothEndsOnOneCpuFinishWithAWarning() {
        TestProcess run = startCommand("taskset -c "
                        + CpuList.readUsable().getCpuIds().getFirst() + " perftest -l -x shm -t tag_lat -n 100000")
                .assertExitCode(0);

        assertThat(run.getStderr()).contains("outnumber the usable CPUs");
    }

    @Test
    void pinningStaysWithinTheUsableCpus() {
        List<Integer> usable = CpuList.readUsable().getCpuIds();
        int cpu = usable.get(usable.size() - 1);
        String pinnedCommand = "taskset -c " + cpu + " perftest -l -t tag_lat -w 0 -n 20 ";

        startCommand(pinnedCommand + "--json run.json -c " + cpu + " --server-cpus " + cpu)
                .assertExitCode(0);
        assertThat(readResults("run.json").getFirst().facts())
                .containsEntry("client_pinned", "" + cpu)
                .containsEntry("server_pinned", "" + cpu);
        assertThat(readResults("run.json").getFirst().text(Column.NOTES)).contains("shared a core");
        assertThat(startCommand(pinnedCommand + "-c 8000").assertExitCode(2).getStderr())
                .contains("the usable CPUs are " + CpuList.readPermitted());
    }
}
