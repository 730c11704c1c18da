package perftest.report.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import perftest.analysis.Measurements;
import perftest.io.AsyncOutputWriter;
import perftest.io.TextOutput;
import perftest.report.file.JsonFile;
import perftest.result.PercentileErrors;
import perftest.result.Result;
import perftest.result.Trial;
import perftest.spec.Column;

class PercentileErrorsTest {
    /** Student's t for 95% and two degrees of freedom, divided by the square root of three trials. */
    private static final double ERROR_PER_STDDEV = 4.302653 / Math.sqrt(3);

    private final Result result = Measurements.createLatencyResult("lat", 900, 1000, 1100);

    @Test
    void eachPercentileHasItsOwnError() {
        var errors =
                PercentileErrors.computeHalfWidths(List.of(createTrial(1, 10), createTrial(2, 20), createTrial(3, 30)));
        assertThat(errors.get(Column.P50_CI95_US)).isCloseTo(ERROR_PER_STDDEV, within(1e-5));
        assertThat(errors.get(Column.P99_CI95_US)).isCloseTo(10 * ERROR_PER_STDDEV, within(1e-5));
    }

    @Test
    void errorIsAbsentWithTooFewTrialsOrAnUnmeasuredPercentile() {
        assertThat(PercentileErrors.computeHalfWidths(List.of(createTrial(1, 10))))
                .isEmpty();
        assertThat(PercentileErrors.computeHalfWidths(List.of(createTrial(1, 10), createTrial(2, 20))))
                .isEmpty();
        assertThat(PercentileErrors.computeHalfWidths(
                        List.of(createTrial(1, 10), createTrial(2, Double.NaN), createTrial(3, 30))))
                .containsOnlyKeys(Column.P50_CI95_US);
    }

    @Test
    void resultSavedWithoutErrorsGetsThemFromItsTrials() {
        String line = JsonFile.formatLine(result).replaceAll("\"p\\d\\d_ci95_us\":[^,]+,", "");
        assertThat(line).doesNotContain("p50_ci95_us");
        assertThat(JsonFile.parse(line).number(Column.P50_CI95_US)).isCloseTo(0.1 * ERROR_PER_STDDEV, within(1e-5));
    }

    @Test
    void tablesShowErrorsWhereTheyFit() {
        assertThat(ResultDetails.formatLines(result, false, BandwidthUnit.BYTES))
                .contains("percentiles: p50 1 ± 0.25 us, p99 1.1 ± 0.25 us (95%)");
        assertThat(formatBriefRow(3)).contains("median 1 us ± 25%, p99 1.1 us ± 23%");
        assertThat(formatBriefRow(30)).endsWith("median 1 us, p99 1.1 us\n");
    }

    private String formatBriefRow(int nameWidth) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        TextOutput out = TextOutput.of("test", new AsyncOutputWriter(bytes, () -> false));
        new BriefTable(out, new TableStyle(true, false, false, true, nameWidth, BandwidthUnit.BYTES)).result(result);
        out.flush();
        return bytes.toString(StandardCharsets.UTF_8);
    }

    private static Trial createTrial(double p50Us, double p99Us) {
        return new Trial(1000, 1, 5, p50Us, p99Us, 1, 1);
    }
}
