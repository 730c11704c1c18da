package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import perftest.measure.IntervalSamples;
import perftest.measure.RowValues;
import perftest.result.IntervalReport;
import perftest.result.Observer;
import perftest.result.Progress;

class ProgressMergerTest {
    @Test
    void delayedDirectionsArePrintedInTimeOrder() {
        List<String> printed = new ArrayList<>();
        ProgressMerger merger = new ProgressMerger(
                new Observer() {
                    @Override
                    public void onProgress(Progress progress) {
                        printed.add(progress.nameSuffix());
                    }
                },
                2);
        for (int[] row : new int[][] {{1, 1}, {1, 2}, {1, 3}, {2, 9}, {0, 1}, {0, 2}}) {
            RowValues values = new RowValues(0, 0, 0, 0, 0, 0, 0, 0);
            merger.add(
                    row[0],
                    row[1],
                    List.of(new Progress(row[0] + "@" + row[1], OptionalInt.of(0), values, Optional.empty())),
                    new IntervalReport("", 0, 0, 1, Map.of(), IntervalSamples.NONE, 1));
        }
        assertThat(printed).containsExactly("2@9", "0@1", "1@1", "0@2", "1@2");
        merger.end(0);
        assertThat(printed).endsWith("1@2", "1@3");
    }
}
