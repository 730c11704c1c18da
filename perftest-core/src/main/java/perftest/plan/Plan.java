package perftest.plan;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import perftest.option.Option;
import perftest.option.Settings;
import perftest.spec.Options;

/** The cross product of levels, first level outermost. Tests are created lazily, so memory use is constant. */
public final class Plan implements Iterable<PlannedTest> {
    private final Settings base;
    private final List<PlanLevel> levels;
    private final Settings override;
    private final UnaryOperator<Settings> defaults;
    private final long size;

    public Plan(Settings base, List<PlanLevel> levels, Settings override) {
        this(base, levels, override, UnaryOperator.identity());
    }

    /** @param defaults adds defaults for the options that a test does not set */
    public Plan(Settings base, List<PlanLevel> levels, Settings override, UnaryOperator<Settings> defaults) {
        TransportRegistry.validate(base);
        TransportRegistry.validate(override);
        this.defaults = defaults;
        this.base = base;
        this.levels = List.copyOf(levels);
        this.override = override;
        this.size = PlanLevel.countTests(levels);
    }

    /** Returns latency and bandwidth tests at three sizes, or at those of {@code -s} or {@code --size-mix}. */
    public static PlanLevel createDefaultSuite(Settings given) {
        List<PlanLevel.Line> lines = new ArrayList<>();
        boolean isLossy = new TestPlan(given).getPrimaryFlow().isLossy();
        Option<?> sizeOption = given.overrides(Options.SIZE_MIX, Options.SIZE) ? Options.SIZE_MIX : Options.SIZE;
        List<String> sizes = given.has(sizeOption)
                ? List.of(given.text(sizeOption))
                : isLossy ? List.of("8", "1400", "32K") : List.of("8", "4K", "1M");
        if (given.has(Options.BITRATE)) {
            return new PlanLevel(
                    "suite",
                    List.of(new PlanLevel.Line("tag_bw", Settings.NONE.with(Options.TEST, "tag_bw"), List.of())));
        }
        for (String test : given.has(Options.RATE) || given.has(Options.REPLY_SIZE)
                ? List.of("tag_lat")
                : List.of("tag_lat", "tag_bw")) {
            for (String size : sizes) {
                Settings settings = Settings.NONE.with(Options.TEST, test).with(sizeOption, size);
                lines.add(new PlanLevel.Line(
                        test + "/" + (settings.has(Options.SIZE_MIX) ? "mix" : size), settings, List.of()));
            }
        }
        return new PlanLevel("suite", lines);
    }

    public long size() {
        return size;
    }

    public List<String> getLevelNames() {
        return levels.stream().map(PlanLevel::name).toList();
    }

    @Override
    public Iterator<PlannedTest> iterator() {
        return new Iterator<>() {
            private final List<Cursor> cursors = Cursor.createCursors(levels);
            private boolean hasNext = true;

            @Override
            public boolean hasNext() {
                return hasNext;
            }

            @Override
            public PlannedTest next() {
                if (!hasNext) {
                    throw new NoSuchElementException();
                }
                List<String> path = new ArrayList<>();
                Settings settings = base;
                for (Cursor cursor : cursors) {
                    StringJoiner name = new StringJoiner("/");
                    settings = cursor.applyTo(settings, name);
                    path.add(name.toString());
                }
                hasNext = Cursor.advance(cursors);
                return new PlannedTest(path, new TestPlan(defaults.apply(settings.withOverrides(override))));
            }
        };
    }

    /** The current line of a level, and the cursors of the levels nested under that line. */
    private static final class Cursor {
        private final List<PlanLevel.Line> lines;
        private int index;
        private List<Cursor> nested;

        Cursor(PlanLevel level) {
            lines = level.lines();
            nested = createCursors(lines.get(0).nested());
        }

        static List<Cursor> createCursors(List<PlanLevel> levels) {
            List<Cursor> cursors = new ArrayList<>();
            for (PlanLevel level : levels) {
                cursors.add(new Cursor(level));
            }
            return cursors;
        }

        /** Advances to the next combination, and returns false if all cursors wrapped around to their first line. */
        static boolean advance(List<Cursor> cursors) {
            for (int i = cursors.size() - 1; i >= 0; i--) {
                Cursor cursor = cursors.get(i);
                if (advance(cursor.nested)) {
                    return true;
                }
                cursor.index = (cursor.index + 1) % cursor.lines.size();
                cursor.nested = createCursors(cursor.lines.get(cursor.index).nested());
                if (cursor.index > 0) {
                    return true;
                }
            }
            return false;
        }

        Settings applyTo(Settings inherited, StringJoiner name) {
            name.add(lines.get(index).name());
            Settings settings = inherited.withOverrides(lines.get(index).settings());
            for (Cursor cursor : nested) {
                settings = cursor.applyTo(settings, name);
            }
            return settings;
        }
    }
}
