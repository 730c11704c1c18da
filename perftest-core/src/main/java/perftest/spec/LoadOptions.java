package perftest.spec;

import java.util.List;
import perftest.option.Option;
import perftest.option.Settings;

/** The options of {@code --load}. */
public final class LoadOptions {
    private LoadOptions() {}

    static Settings parse(String text) {
        // Bounds the recursion: alternating single and double quotes could otherwise nest without limit.
        if (text.contains(Options.LOAD.spelling())) {
            throw new InputException("--load cannot be nested");
        }
        Settings load = Options.TABLE.parse(text);
        for (Option<?> option : List.of(
                Options.ITERATIONS,
                Options.DURATION,
                Options.TRIALS,
                Options.JVM,
                Options.DEVICE,
                Options.SOURCE_PORT,
                CpuOptions.CLIENT,
                CpuOptions.SERVER)) {
            if (load.has(option)) {
                throw new InputException(option.shortestSpelling()
                        + " belongs outside the quotes: it applies to both the test and its load");
            }
        }
        if (!load.has(Options.TEST)) {
            throw new InputException("-t is required, as in '-t tag_bw -s 128K'");
        }
        return load;
    }

    /** Returns {@code load} with the defaults that it inherits from {@code test}. It sleeps by default, to leave the CPUs to the test. */
    public static Settings inheritDefaults(Settings test, Settings load) {
        Settings inherited = Settings.NONE.with(Options.SLEEP, "sleep");
        // -R is inherited because all rows share one percentile column.
        for (Option<?> option : List.of(Options.TRANSPORT, Options.PERCENTILE, Options.SOURCE_PORT)) {
            inherited = test.has(option) ? inherited.with(option, test.text(option)) : inherited;
        }
        if (test.has(Options.TRANSPORT_OPTION) && !load.has(Options.TRANSPORT)) {
            inherited = inherited.with(Options.TRANSPORT_OPTION, TransportOptions.join(test));
        }
        return inherited.withOverrides(load);
    }
}
