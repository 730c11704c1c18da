package perftest.run;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import perftest.option.Getopt;
import perftest.option.Settings;
import perftest.plan.BatchFiles;
import perftest.plan.Plan;
import perftest.plan.PlanLevel;
import perftest.plan.Sweep;
import perftest.plan.TransportType;
import perftest.plan.UcxEnvironment;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.text.Glob;
import perftest.text.Words;

/**
 * Builds a plan from the same parts as the command line. Each batch file or sweep adds a level, and the plan is the cross
 * product of its levels. Every method throws {@link InputException} for invalid input.
 */
public final class PlanBuilder {
    private final BatchFiles batchFiles;
    private final Map<String, Boolean> runOptions;
    private final Map<String, String> environment;
    private final List<PlanLevel> levels = new ArrayList<>();
    private final List<Glob> namePatterns = new ArrayList<>();
    private Settings base = Settings.NONE;
    private Settings override = Settings.NONE;

    public PlanBuilder() {
        this(null, Map.of(), Map.of());
    }

    /**
     * @param batchDirectory searched for a batch file that does not exist at the given path
     * @param runOptions the caller's own options and whether each takes a value, for the error when a test has one
     * @param environment the source of {@code UCX_TLS} and {@code UCX_NET_DEVICES}
     */
    public PlanBuilder(
            @Nullable Path batchDirectory, Map<String, Boolean> runOptions, Map<String, String> environment) {
        batchFiles = new BatchFiles(batchDirectory, runOptions);
        this.runOptions = runOptions;
        this.environment = environment;
    }

    /** Equivalent to {@code -b path}. */
    public PlanBuilder addBatchFile(String path) {
        levels.add(batchFiles.read(path));
        return this;
    }

    /** Equivalent to {@code --sweep}, as in {@code size=8..1M}. */
    public PlanBuilder addSweep(String sweep) {
        levels.add(Sweep.parse(sweep));
        return this;
    }

    /** Adds test options for every test, as in {@code -x shm --require p99_us<50}. A batch line overrides them. */
    public PlanBuilder addOptions(String testOptions) {
        return addOptions(parseTestOptions(testOptions));
    }

    public PlanBuilder addOptions(Settings settings) {
        base = base.withOverrides(settings);
        return this;
    }

    /** Equivalent to {@code --override}: adds test options that override every batch line. */
    public PlanBuilder addOverrides(String testOptions) {
        try {
            override = override.withOverrides(parseTestOptions(testOptions));
            return this;
        } catch (InputException e) {
            throw e.at("--override");
        }
    }

    /** Equivalent to {@code --only}: selects the tests whose name matches any such pattern. {@code *} is any text. */
    public PlanBuilder addNamePattern(String pattern) {
        namePatterns.add(new Glob(pattern));
        return this;
    }

    /** With no level and no {@code -t}, the plan is the default suite. */
    public RunPlan build() {
        Settings common = base.withOverrides(override);
        boolean usesDefaultSuite = levels.isEmpty()
                && !common.has(Options.TEST)
                && !TransportType.OPENCL.equals(common.get(Options.TRANSPORT));
        return new RunPlan(
                new Plan(
                        base,
                        usesDefaultSuite ? List.of(Plan.createDefaultSuite(common)) : levels,
                        override,
                        new UcxEnvironment(environment)::applyDefaults),
                new TestFilter(List.copyOf(namePatterns)),
                batchFiles.inputs(),
                false);
    }

    private Settings parseTestOptions(String text) {
        return new Getopt(Words.split(text), runOptions, Options.TABLE)
                .requireNoRunOptions(Set.of())
                .settings();
    }
}
