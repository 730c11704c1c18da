package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CaseMatrixTest {
    private final CaseMatrix matrix = CaseMatrix.of(List.of("a", "b", "c", "d"))
            .cross(List.of("1", "2", "3", "4"))
            .cross(List.of("w", "x", "y", "z"))
            .filter(options -> !options.matches("a . z"));

    private static List<String> getPairs(CaseMatrix cases) {
        return cases.rows().stream()
                .flatMap(row -> Stream.of(row.get(0) + row.get(1), row.get(0) + row.get(2), row.get(1) + row.get(2)))
                .toList();
    }

    @Test
    void pairwiseSelectionCoversEveryValidPairWithFewerRows() {
        assertThat(getPairs(matrix.selectPairwise())).hasSameElementsAs(getPairs(matrix));
        assertThat(matrix.selectPairwise().rows()).hasSizeLessThan(matrix.rows().size() / 2);
    }

    @Test
    void selectionAndRemainderPartitionTheRows() {
        assertThat(Stream.concat(
                        matrix.selectPairwise().toOptions(),
                        matrix.selectRemainder().toOptions()))
                .containsExactlyInAnyOrderElementsOf(matrix.toOptions().toList());
    }
}
