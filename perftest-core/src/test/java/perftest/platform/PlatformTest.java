package perftest.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.Metrics;
import perftest.platform.cpu.CpuList;
import perftest.platform.cpu.CpuQuota;
import perftest.platform.jvm.DaemonThreads;
import perftest.platform.linux.ControlGroups;
import perftest.platform.linux.LibC;
import perftest.platform.linux.NativeMemory;
import perftest.platform.linux.PerfEvent;
import perftest.platform.linux.ProcFiles;
import perftest.spec.InputException;

class PlatformTest {
    private static final int PAGES = 50_000;
    private static final int PAGE_FAULTS = 2;
    private static final int SOFTWARE = 1;

    @Test
    void cpuListRoundTrips() {
        assertThat(CpuList.parse("3, 0-2,7").getCpuIds()).containsExactly(3, 0, 1, 2, 7);
        assertThat(CpuList.parse("3,0,1,2,7")).hasToString("3,0-2,7");
        assertThatThrownBy(() -> CpuList.parse("2-1")).isInstanceOf(InputException.class);
    }

    @Test
    void procFileIsReadPastItsFirstPage(@TempDir Path directory) throws IOException {
        String status = "Groups:\t" + "1234567890123 ".repeat(300) + "\nCpus_allowed_list:\t2-3\n";
        String path = Files.writeString(directory.resolve("status"), status).toString();

        assertThat(ProcFiles.readField(path, "Cpus_allowed_list")).isEqualTo("2-3");
        assertThat(ProcFiles.read(path)).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"0x41,0xd4f,Arm Neoverse V2", "0xc0,0xac3,'Arm implementer 0xc0, part 0xac3'"})
    void armProcessorIsNamed(String implementer, String part, String expected, @TempDir Path directory)
            throws IOException {
        Path file = Files.writeString(
                directory.resolve("cpuinfo"),
                "processor\t: 0\nCPU implementer\t: " + implementer + "\nCPU part\t: " + part + "\n");

        assertThat(MachineInfo.readCpuName(file.toString())).isEqualTo(expected);
    }

    @Test
    void pinningMovesOnlyTheCallingThread() {
        CpuList usable = CpuList.readUsable();
        int last = usable.getCpuIds().size() - 1;
        String allowed = CompletableFuture.supplyAsync(
                        () -> {
                            usable.pin(last);
                            return ProcFiles.readField("/proc/thread-self/status", "Cpus_allowed_list");
                        },
                        task -> DaemonThreads.start("pinned", task))
                .join();

        assertThat(allowed).isEqualTo(usable.getCpuIds().get(last).toString());
        assertThat(CpuList.readUsable().getCpuIds()).isEqualTo(usable.getCpuIds());
    }

    @Test
    void unsupportedCounterIsAbsent() {
        try (PerfEvent event = new PerfEvent(PerfEvent.HARDWARE, 9999)) {
            assertThat(event.read()).isEqualTo(Metrics.ABSENT);
        }
    }

    @Test
    void multiplexedCounterIsScaledAndUnscheduledCounterIsAbsent() {
        assertThat(PerfEvent.scaleCount(300, 1000, 250)).isEqualTo(1200);
        assertThat(PerfEvent.scaleCount(0, 1000, 0)).isEqualTo(Metrics.ABSENT);
    }

    @Test
    void smallestAncestorCgroupQuotaApplies(@TempDir Path root) throws IOException {
        Path inner = Files.createDirectories(root.resolve("inner"));
        Files.writeString(inner.resolve("cpu.max"), "max 100000\n");
        Files.writeString(root.resolve("cpu.max"), "150000 100000\n");
        Files.writeString(root.resolve("cpu.stat"), "nr_throttled 3\nthrottled_usec 7\n");
        Files.writeString(inner.resolve("cpu.cfs_quota_us"), "-1\n");
        Files.writeString(inner.resolve("cpu.cfs_period_us"), "100000\n");
        CpuQuota unified = new CpuQuota(List.of(
                new ControlGroups.Group(inner.toString(), true), new ControlGroups.Group(root.toString(), true)));

        assertThat(unified.getCpuLimit()).isEqualTo(1.5);
        assertThat(unified.readThrottledNs()).isEqualTo(7000);
        assertThat(new CpuQuota(List.of(new ControlGroups.Group(inner.toString(), false))).getCpuLimit())
                .isInfinite();
    }

    /** Virtual machines often have no hardware counters, but the kernel's software events take the same path. */
    @Test
    @Tag("system")
    void pageFaultCountMatchesPerfStat() throws IOException {
        long[] idle = countPageFaults(0);
        long[] busy = countPageFaults(PAGES);

        assertThat(busy[0]).isCloseTo(PAGES, withinPercentage(2));
        assertThat(busy[1] - idle[1]).isCloseTo(busy[0], withinPercentage(10));
    }

    /** Returns a child's page faults as counted by {@link PerfEvent} and by perf. */
    private static long[] countPageFaults(int pages) throws IOException {
        assumeTrue(Files.exists(Path.of("/usr/bin/perf")), "perf is not installed");
        Process perf = new ProcessBuilder(
                        "perf",
                        "stat",
                        "-x,",
                        "-e",
                        "page-faults",
                        System.getProperty("java.home") + "/bin/java",
                        "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                        "-Xint",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PageFaultGenerator.class.getName(),
                        Integer.toString(pages))
                .redirectErrorStream(true)
                .start();
        String output = new String(perf.getInputStream().readAllBytes(), UTF_8);
        assumeTrue(!output.contains("perf_event_paranoid"), "this user may not read performance counters");
        Matcher counts =
                Pattern.compile("(?s)ours (\\d+).*\n(\\d+),,page-faults").matcher(output);
        assertThat(counts.find()).as(output).isTrue();
        return new long[] {Long.parseLong(counts.group(1)), Long.parseLong(counts.group(2))};
    }

    static final class PageFaultGenerator {
        private static final long DISABLE_HUGE_PAGES = 41;

        private PageFaultGenerator() {}

        public static void main(String[] arguments) {
            LibC.syscall(LibC.IS_ARM ? 167 : 157, DISABLE_HUGE_PAGES, 1, 0, 0, 0);
            try (PerfEvent event = new PerfEvent(SOFTWARE, PAGE_FAULTS)) {
                event.restart();
                NativeMemory.allocateZeroed(Long.parseLong(arguments[0]) * NativeMemory.PAGE_BYTES)
                        .close();
                System.out.println("ours " + event.read());
            }
        }
    }
}
