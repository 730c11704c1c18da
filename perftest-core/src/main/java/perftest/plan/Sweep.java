package perftest.plan;

import java.util.ArrayList;
import java.util.List;
import perftest.option.Option;
import perftest.option.Settings;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.text.Text;
import perftest.text.Units;

/** Creates a level from {@code NAME=VALUES}: a list whose items may be {@linkplain SweepRange ranges}. */
public final class Sweep {
    private Sweep() {}

    public static PlanLevel parse(String text) {
        try {
            int equalsIndex = text.indexOf('=');
            if (equalsIndex < 0) {
                throw new InputException(Text.quote(text) + " is not NAME=VALUES, such as size=8..1M");
            }
            Option<?> option =
                    Options.TABLE.getOption(text.substring(0, equalsIndex).strip());
            List<PlanLevel.Line> lines = new ArrayList<>();
            // A size mix has commas of its own.
            boolean isMix = option.value() == Option.Value.MIX;
            for (String item : text.substring(equalsIndex + 1).split(isMix ? "/" : ",", -1)) {
                List<String> values = SweepRange.expandRange(option.value(), item.strip());
                PlanLevel.checkTestCount((long) lines.size() + values.size());
                for (String value : values) {
                    Settings settings = Settings.NONE.with(option, value);
                    boolean namedByBytes = isSize(option) && !value.contains(":");
                    String name = isMix
                            ? String.valueOf(settings.get(option))
                            : namedByBytes ? Long.toString(Units.parseSize(value)) : value;
                    lines.add(new PlanLevel.Line(name, settings, List.of()));
                }
            }
            return new PlanLevel(option.name(), lines);
        } catch (InputException e) {
            throw e.at("--sweep");
        }
    }

    private static boolean isSize(Option<?> option) {
        return option.value() == Option.Value.BYTES;
    }
}
