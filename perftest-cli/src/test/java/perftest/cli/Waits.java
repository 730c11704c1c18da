package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import perftest.measure.Clock;
import perftest.measure.Deadline;
import perftest.text.Units;

/** Polls for a condition. */
final class Waits {
    /** Only a hang reaches this. */
    static final int TIMEOUT_S = 120;

    private static final long POLL_NS = 5 * Units.MILLISECOND_NS;

    private Waits() {}

    static void waitUntil(String description, BooleanSupplier condition) {
        Deadline deadline = Deadline.after(Clock.SYSTEM, TIMEOUT_S * Units.SECOND_NS);
        while (!condition.getAsBoolean()) {
            assertThat(deadline.hasExpired())
                    .as("timed out waiting for " + description)
                    .isFalse();
            LockSupport.parkNanos(POLL_NS);
        }
    }

    static <T> T waitForValue(String description, Supplier<Optional<T>> query) {
        AtomicReference<Optional<T>> value = new AtomicReference<>();
        waitUntil(description, () -> value.updateAndGet(previous -> query.get()).isPresent());
        return value.get().orElseThrow();
    }

    /** An orphan that no parent reaps stays a zombie, which counts as terminated. */
    static void awaitTermination(List<ProcessHandle> processes) {
        assertThat(processes).isNotEmpty();
        for (ProcessHandle process : processes) {
            waitUntil("the termination of " + process.info(), () -> isTerminated(process));
        }
    }

    static boolean isTerminated(ProcessHandle process) {
        return !CommandTestBase.readFile(Path.of("/proc/" + process.pid() + "/stat"))
                .matches("(?s).*\\) [^ZX] .*");
    }
}
