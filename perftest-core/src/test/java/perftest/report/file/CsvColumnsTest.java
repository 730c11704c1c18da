package perftest.report.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.analysis.Measurements;
import perftest.result.Result;
import perftest.spec.InputException;

class CsvColumnsTest {
    private static Result createResult(String... levels) {
        return Measurements.createResult(
                List.of(levels), "-t tag_lat -s 64", Measurements.createUniform(1000, 4_000_000, 2000));
    }

    @Test
    void selectsResultColumnsLevelsAndTheRunInOrder() {
        CsvColumns columns = CsvColumns.parse(
                "P50_us, run,types,size,result:size,level:1,started_at",
                List.of(new CsvColumns.Run("-old", List.of("types", "size"))));
        assertThat(columns.formatHeader()).isEqualTo("P50_us,run,types,size,result:size,level:1,started_at\n");
        assertThat(columns.formatRow(0, createResult("=a,b", "32:2")))
                .isEqualTo("2,'-old,\"'=a,b\",32:2,64,\"'=a,b\",1970-01-01T00:00:00Z\n");
    }

    @Test
    void optionWithoutAColumnOrALevelGivesItsValue() {
        CsvColumns columns = CsvColumns.parse("rate,burst", List.of(new CsvColumns.Run(null, List.of("lines"))));
        Result result = Measurements.createResult(
                List.of("lat/2000"), "--rate 2000", Measurements.createUniform(1000, 4_000_000, 2000));

        assertThat(columns.formatRow(0, result)).isEqualTo("2000,\n");
    }

    @Test
    void resolvesLevelsForEachRun() {
        CsvColumns columns = CsvColumns.parse(
                "run,types,size",
                List.of(
                        new CsvColumns.Run("a", List.of("size", "types")),
                        new CsvColumns.Run("b", List.of("types")),
                        new CsvColumns.Run("c", List.of("paths"))));
        assertThat(columns.formatRow(0, createResult("64", "lat"))).isEqualTo("a,lat,64\n");
        assertThat(columns.formatRow(1, createResult("lat"))).isEqualTo("b,lat,64\n");
        assertThat(columns.formatRow(2, createResult("tcp"))).isEqualTo("c,,64\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "name,p99|did you mean p99_us?",
                "type|did you mean types?",
                "nonsense|the levels are types, status",
                "level:4|unknown column",
                "types|is ambiguous; use level:1 or level:3",
                "status|is ambiguous; use level:2 or result:status",
                "name,,size|has an empty name",
                "size,size|is named twice",
                "run|add --json FILE"
            })
    void rejectsInvalidNames(String names, String message) {
        assertThatThrownBy(() ->
                        CsvColumns.parse(names, List.of(new CsvColumns.Run(null, List.of("types", "status", "types")))))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
