package perftest.report.plot;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import perftest.option.Option;
import perftest.report.plot.Axis.Scale;
import perftest.report.plot.Axis.Unit;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.spec.Segments;
import perftest.text.Units;

/** A numeric property of tests that can be the x axis of a sweep. */
sealed interface Dimension {
    /** Returns the value of {@code row} in the axis's unit, or NaN if it has none. */
    double getValue(Row row);

    /** Returns what must be equal in two rows of one series. */
    SortedMap<String, String> getTraits(Row row);

    Axis getAxis();

    /** Returns the x of {@code row}, which differs from its value if it missed a swept rate. */
    default double getX(Row row) {
        return getValue(row);
    }

    /** Returns the dimensions of options, in order of preference. */
    static List<Dimension> listOptions() {
        return Stream.concat(OfOption.PREFERRED.stream(), Options.TABLE.all().stream())
                .distinct()
                .<Dimension>map(OfOption::new)
                .toList();
    }

    /** Returns a dimension for each level of {@code rows}. */
    static List<Dimension> listLevels(List<Row> rows) {
        List<Dimension> levels = new ArrayList<>();
        for (List<String> names : rows.stream().map(Row::levelNames).distinct().toList()) {
            for (int index = 0; index < names.size(); index++) {
                levels.add(new OfLevel(index, names.get(index)));
            }
        }
        return levels.stream().distinct().toList();
    }

    /** A test option whose value is a number. */
    record OfOption(Option<?> option) implements Dimension {
        private static final List<Option<?>> PREFERRED = List.of(
                Options.RATE,
                Options.BITRATE,
                Options.SIZE,
                Options.REPLY_SIZE,
                Options.CONNECTIONS,
                Options.THREADS,
                Options.WINDOW);

        private static final Map<String, String> AXIS_NAMES = Map.of(
                "rate", "load",
                "bitrate", "load",
                "size", "message size",
                "reply-size", "reply size",
                "cpus", "client CPU",
                "server-cpus", "server CPU");

        @Override
        public double getValue(Row row) {
            String text = row.result().options().get(option.name());
            // The options of a load's row may be those of the test beside it.
            if (text == null || text.equalsIgnoreCase("auto") || row.isLoad()) {
                return Double.NaN;
            }
            double value = parseValue(text);
            return !Row.isIncidental(option.name()) || isSwept(row, value) ? value : Double.NaN;
        }

        /** Returns whether the option is a level of {@code row}, or a batch line's sweep put {@code value} in its name. */
        private boolean isSwept(Row row, double value) {
            return row.levelNames().contains(option.name())
                    || (!Double.isNaN(value)
                            && row.listNameParts().stream()
                                    .skip(1)
                                    .filter(Row::isNumber)
                                    .anyMatch(part -> parseValue(part) == value));
        }

        private double parseValue(String text) {
            try {
                return switch (option.parser().apply(text)) {
                    case Segments segments -> segments.getTotalBytes();
                    case Number nanos when option.value() == Option.Value.TIME -> nanos.doubleValue() / Units.SECOND_NS;
                    case Number number -> number.doubleValue();
                    default -> text.matches("\\d+") ? Double.parseDouble(text) : Double.NaN;
                };
            } catch (InputException e) {
                return Double.NaN;
            }
        }

        @Override
        public double getX(Row row) {
            boolean isRate = option.equals(Options.RATE) || option.equals(Options.BITRATE);
            return getValue(row) * (isRate ? row.getAchievedShare() : 1);
        }

        @Override
        public SortedMap<String, String> getTraits(Row row) {
            return row.getTraits(Set.of(option.name()));
        }

        @Override
        public Axis getAxis() {
            Unit unit = switch (option.value()) {
                case BYTES -> Unit.BYTES;
                case TIME -> Unit.SECONDS;
                case PER_S -> Unit.MSG_S;
                case RATE -> Unit.BIT_S;
                case PERCENT, RANK -> Unit.PERCENT;
                default -> Unit.NONE;
            };
            return Axis.of(AXIS_NAMES.getOrDefault(option.name(), option.name()), unit, Scale.SWEPT);
        }
    }

    /** A level whose lines are named by numbers, whatever options they set. */
    record OfLevel(int index, String name) implements Dimension {
        @Override
        public double getValue(Row row) {
            List<String> lineNames = row.result().levels();
            boolean hasLevel =
                    index < Math.min(lineNames.size(), row.levelNames().size())
                            && row.levelNames().get(index).equals(name);
            // A suffix such as K may mean 1000 or 1024, so only plain numbers count.
            return hasLevel && lineNames.get(index).matches("\\d{1,18}(\\.\\d{1,18})?")
                    ? Double.parseDouble(lineNames.get(index))
                    : Double.NaN;
        }

        @Override
        public SortedMap<String, String> getTraits(Row row) {
            return row.getBasicTraits();
        }

        @Override
        public Axis getAxis() {
            return Axis.of(name, Unit.NONE, Scale.SWEPT);
        }
    }
}
