package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import perftest.platform.MachineInfo;
import perftest.result.Result;
import perftest.spec.Column;

/** A test of three flows and two trials, whose results are the same with and without {@code --jvm}. */
final class ThreeFlows {
    static final String OPTIONS =
            "-t tag_lat --reply-size 1K --bidir --trials 2 --load '-t tag_bw -x shm --reverse -w 0'";

    private ThreeFlows() {}

    static void assertResults(List<Result> results) {
        assertThat(results)
                .allMatch(result -> result.trials().size() == 2
                        && result.text(Column.CLIENT_HOST).equals(MachineInfo.getHostName())
                        && result.text(Column.SERVER_HOST).equals(MachineInfo.getHostName()))
                .extracting(
                        Result::name,
                        result -> result.text(Column.TRANSPORT),
                        result -> result.text(Column.DIRECTION),
                        result -> result.text(Column.REPLY_SIZE))
                .containsExactly(
                        tuple("tag_lat/forward", "tcp", "forward", "1024"),
                        tuple("tag_lat/reverse", "tcp", "reverse", "1024"),
                        tuple("tag_lat/load", "shm", "reverse", ""));
    }
}
