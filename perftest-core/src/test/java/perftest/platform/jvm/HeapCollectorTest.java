package perftest.platform.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import perftest.text.Units;

class HeapCollectorTest {
    @Test
    void oldGenerationIsCollectedBeforeTheHeapIsFull() throws IOException, InterruptedException {
        Process churn = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:+UseSerialGC",
                        "-Xmn8m",
                        "-Xmx2g",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Churn.class.getName())
                .start();
        try {
            assertThat(churn.waitFor(60, TimeUnit.SECONDS))
                    .as("all of the garbage was collected")
                    .isTrue();
            assertThat(Long.parseLong(churn.inputReader().readLine())).isLessThan(512 * Units.MIB);
        } finally {
            churn.destroyForcibly();
        }
    }

    /** Allocates a gigabyte of garbage that survives the young generation, and prints the old generation's peak usage. */
    static final class Churn {
        private Churn() {}

        static void main() throws InterruptedException {
            HeapCollector.enable();
            MemoryPoolMXBean tenured = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getName().equals("Tenured Gen"))
                    .findAny()
                    .orElseThrow();
            for (int round = 0; round < 100; round++) {
                List<byte[]> kept = new ArrayList<>();
                while (kept.size() < 10_000) {
                    kept.add(new byte[1000]);
                }
                while (tenured.getUsage().getUsed() >= tenured.getUsageThreshold()) {
                    Thread.sleep(10);
                }
            }
            IO.println(tenured.getPeakUsage().getUsed());
        }
    }
}
