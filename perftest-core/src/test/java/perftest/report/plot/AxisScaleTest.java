package perftest.report.plot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.report.plot.Axis.Scale;
import perftest.report.plot.Axis.Unit;
import perftest.report.plot.AxisScale.Tick;
import perftest.report.table.BandwidthUnit;

class AxisScaleTest {
    /** Returns a chart that has {@code values} on both axes. */
    private static Chart createChart(Unit unit, Scale scale, double... values) {
        Axis axis = Axis.of("name", unit, scale);
        List<Point> points =
                Arrays.stream(values).mapToObj(value -> Point.of(value, value)).toList();
        return Chart.of(
                "", "", Chart.Kind.LINE, axis, axis, List.of(new Series("", new Series.Run(0, ""), "", points)));
    }

    private static double[] parseValues(String text) {
        return Arrays.stream(text.split(" ")).mapToDouble(Double::parseDouble).toArray();
    }

    private static List<Tick> listLabelledTicks(AxisScale scale, int length) {
        return scale.listTicks(length, label -> label.length() + 1).stream()
                .filter(tick -> !tick.label().isEmpty())
                .toList();
    }

    private static String formatLabels(AxisScale scale, int length) {
        return listLabelledTicks(scale, length).stream().map(Tick::label).collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "BYTES|0 8 1500 65536 1048576|200|0 8 1500 64K 1M",
                "BYTES|8 32 128 512 2048 8192|14|32 512 8K",
                "BYTES|64|80|64",
                "MSG_S|500 2500 1000000|80|500 2.5k 1M",
                "BIT_S|1e8 9.4e9|80|100M 9.4G"
            })
    void sweptValuesAreTheTicksAndTheLargestIsAlwaysLabelled(Unit unit, String values, int length, String expected) {
        Chart chart = createChart(unit, Scale.SWEPT, parseValues(values));

        assertThat(formatLabels(AxisScale.createForX(chart, BandwidthUnit.BYTES), length))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"1 2 4 8 16, 4", "1 11 21 31 41, 21"})
    void sweepIsLogarithmicOnlyIfThatSpacesItEvenly(String values, double middle) {
        Chart chart = createChart(Unit.NONE, Scale.SWEPT, parseValues(values));

        assertThat(AxisScale.createForX(chart, BandwidthUnit.BYTES).getPosition(middle))
                .isCloseTo(0.5, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "MICROSECONDS|BYTES|4 9|200|name (µs)|0 2 4 6 8 10",
                "MICROSECONDS|BYTES|3000 20000|200|name (ms)|0 5 10 15 20",
                "MICROSECONDS|BYTES|3 150|200|name (µs)|2 5 10 20 50 100 200",
                "MICROSECONDS|BYTES|1 9000|30|name (µs)|1 10 100 1000 10,000",
                "MIB_S|BYTES|0 100|200|name (MiB/s)|0 20 40 60 80 100",
                "MIB_S|BITS|0 100|200|name (Mbit/s)|0 200 400 600 800 1000"
            })
    void valueAxisHasRoundTicksInASuitableUnit(
            Unit unit, BandwidthUnit bandwidthUnit, String values, int length, String title, String labels) {
        AxisScale scale = AxisScale.createForY(createChart(unit, Scale.LOG, parseValues(values)), bandwidthUnit);

        assertThat(scale.getTitle()).isEqualTo(title);
        assertThat(formatLabels(scale, length)).isEqualTo(labels);
    }

    @Test
    void labelsNeverOverlapAndDistinctValuesKeepTheirOrder() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            double magnitude = Math.pow(10, random.nextInt(1, 10));
            double[] values = random.doubles(random.nextInt(1, 60))
                    .map(fraction -> Math.floor(Math.pow(magnitude, fraction)) - 1)
                    .distinct()
                    .sorted()
                    .toArray();
            Unit unit = List.of(Unit.BYTES, Unit.NONE, Unit.MICROSECONDS, Unit.MSG_S)
                    .get(random.nextInt(4));
            Scale kind =
                    List.of(Scale.SWEPT, Scale.LOG, Scale.LINEAR, Scale.FITTED).get(random.nextInt(4));
            int length = random.nextInt(20, 120);
            AxisScale scale = AxisScale.createForX(createChart(unit, kind, values), BandwidthUnit.BYTES);

            assertThat(Arrays.stream(values).map(scale::getPosition).toArray())
                    .as(Arrays.toString(values))
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .doesNotContain(Double.NaN);
            List<Tick> ticks = listLabelledTicks(scale, length);
            assertThat(ticks).isNotEmpty();
            for (int index = 1; index < ticks.size(); index++) {
                Tick previous = ticks.get(index - 1);
                Tick tick = ticks.get(index);
                assertThat((tick.position() - previous.position()) * length)
                        .isGreaterThan((tick.label().length() + previous.label().length()) / 2.0);
            }
        }
    }
}
