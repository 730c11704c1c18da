package perftest.spec;

import perftest.option.Settings;

/** The unresolved options of one test. The names in {@code -x} and {@code -m} are checked when it runs, since plug-ins add names. */
public record TestSpec(Settings settings) {
    /** Parses options in command-line syntax, such as {@code -t tag_bw -x shm -s 64K}. */
    public static TestSpec parse(String options) {
        return new TestSpec(Options.TABLE.parse(options));
    }
}
