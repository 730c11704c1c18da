package perftest.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.report.file.SavedRun;

class ComparisonTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--size-mix 1K:1,64:3|",
                "--size-mix 64:3,1K:2|size_mix was 64:3,1024:1, and is now 64:3,1024:2",
                "-s 304|size_mix was 64:3,1024:1, and is now unset"
            })
    void comparesOnlyEqualMixes(String options, String reason) {
        List<SavedRun> runs = Stream.of("--size-mix 64:75,1024:25", options)
                .map(each -> RegressionGateTest.createRun(Measurements.createResult(
                        List.of("lat"), each, Measurements.createUniform(100, 100_000, 1000))))
                .toList();

        Comparison comparison = new Comparison(List.of(runs.getFirst()), runs.getLast(), null);

        assertThat(comparison.getRemarks()).isEqualTo(reason == null ? Set.of() : Set.of("lat: " + reason));
        assertThat(comparison.getEntries())
                .singleElement()
                .matches(
                        entry -> entry.isMissing() == (reason != null) && (entry.change() == null) == (reason != null));
    }
}
