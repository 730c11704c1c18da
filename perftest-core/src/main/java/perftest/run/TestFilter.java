package perftest.run;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import perftest.plan.Plan;
import perftest.plan.PlannedTest;
import perftest.spec.InputException;
import perftest.text.Glob;
import perftest.text.Text;

/** {@code --only}: selects the tests whose name matches any pattern. With no pattern, it selects every test. */
record TestFilter(List<Glob> patterns) {
    private static final int MAX_EXAMPLES = 3;

    boolean matches(PlannedTest test) {
        return patterns.isEmpty() || patterns.stream().anyMatch(pattern -> pattern.matches(test.name()));
    }

    /** @throws InputException if a pattern matches no test of {@code plan} */
    void validate(Plan plan) {
        List<Glob> unmatched = new ArrayList<>(patterns);
        Set<String> examples = new LinkedHashSet<>();
        for (PlannedTest test : plan) {
            unmatched.removeIf(pattern -> pattern.matches(test.name()));
            if (unmatched.isEmpty()) {
                return;
            } else if (examples.size() < MAX_EXAMPLES) {
                examples.add(test.name());
            }
        }
        throw new InputException(
                "--only: " + Text.quote(unmatched.getFirst().toString()) + " matches no test; the plan has "
                        + examples.stream().map(Text::quote).collect(Collectors.joining(", "))
                        + (plan.size() > examples.size() ? " and " + (plan.size() - examples.size()) + " more" : ""));
    }
}
