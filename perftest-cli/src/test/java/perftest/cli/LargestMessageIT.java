package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.spec.Column;

/** Heartbeats continue, and no stall is reported, while an end works on a 2 GiB message. */
@Tag("stress")
@Isolated
class LargestMessageIT extends CommandTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"tcp", "shm", "shm -D zcopy"})
    void largestMessageDoesNotTimeOut(String transport) {
        assumeTrue(
                Long.parseLong(startShell("awk '/MemAvailable/ {print $2}' /proc/meminfo")
                                .assertExitCode(0)
                                .getStdout()
                                .strip())
                        > 6_000_000,
                "needs 6 GB of memory");

        assertThat(runForResults("-l -t tag_bw -s 2G -n 1 -w 0 -V -E sleep -x " + transport + " --timeout 2")
                        .getFirst()
                        .number(Column.RECEIVED))
                .isEqualTo(1);
    }
}
