package perftest.plan;

import java.util.Map;
import perftest.option.Settings;
import perftest.result.Result;
import perftest.spec.InputException;
import perftest.spec.Options;

/** Restores the test of a saved result, from which a table takes its heading and its widths. */
public final class SavedTests {
    private SavedTests() {}

    /** Omits the options that this process cannot resolve: those of a plug-in that is not loaded, or of a later release. */
    public static PlannedTest restoreTest(Result result) {
        try {
            return new PlannedTest(result.levels(), TestPlan.parse(result.options()));
        } catch (InputException e) {
            TestPlan plan = new TestPlan(Settings.NONE);
            for (Map.Entry<String, String> option : result.options().entrySet()) {
                plan = addIfValid(plan, option.getKey(), option.getValue());
            }
            return new PlannedTest(result.levels(), plan);
        }
    }

    private static TestPlan addIfValid(TestPlan plan, String name, String value) {
        try {
            return new TestPlan(plan.settings().with(Options.TABLE.getOption(name), value));
        } catch (InputException e) {
            return plan;
        }
    }
}
