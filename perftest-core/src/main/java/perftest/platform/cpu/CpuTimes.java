package perftest.platform.cpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import perftest.measure.Metrics;
import perftest.platform.linux.ProcFiles;
import perftest.text.Units;

/** The time per CPU and mode, from {@code /proc/stat}. */
record CpuTimes(Map<String, String> lines) {
    /** The file counts in USER_HZ, which is 100 on x86 and Arm. */
    static final long TICK_NS = 10 * Units.MILLISECOND_NS;

    /** User, nice, system, and hard and soft interrupts. */
    private static final int[] BUSY = {1, 2, 3, 6, 7};

    private static final int IDLE = 4;
    private static final int IO_WAIT = 5;
    private static final int STEAL = 8;

    static CpuTimes read() {
        Map<String, String> lines = new HashMap<>();
        try (BufferedReader in = new BufferedReader(new FileReader("/proc/stat", UTF_8))) {
            for (String line = in.readLine(); line != null && line.startsWith("cpu"); line = in.readLine()) {
                lines.put(ProcFiles.getWord(line, 0), line);
            }
        } catch (IOException e) {
            lines.clear();
        }
        return new CpuTimes(lines);
    }

    long getIdleNs(int cpu) {
        return sumNs("cpu" + cpu, IDLE, IO_WAIT);
    }

    long getStealNs(int cpu) {
        return sumNs("cpu" + cpu, STEAL);
    }

    /** Returns the sum over all CPUs. */
    long getBusyNs() {
        return sumNs("cpu", BUSY);
    }

    /** Returns the mean elapsed time per CPU, from the same ticks as {@link #getBusyNs}, so that utilization cannot exceed 100%. */
    long getClockNs() {
        return lines.size() < 2
                ? Metrics.ABSENT
                : (getBusyNs() + sumNs("cpu", IDLE, IO_WAIT, STEAL)) / (lines.size() - 1);
    }

    /** Returns a negative value if there is no line for {@code name}. The first line has two spaces after its name. */
    private long sumNs(String name, int... columns) {
        String line = lines.getOrDefault(name, "").replace("  ", " ");
        long ticks = 0;
        for (int column : columns) {
            ticks += ProcFiles.parseLeadingLong(ProcFiles.getWord(line, column), Metrics.ABSENT);
        }
        return TICK_NS * ticks;
    }
}
