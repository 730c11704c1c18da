package perftest.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.spec.InputException;
import perftest.spec.Requirement;
import perftest.text.Decimals;
import perftest.text.Glob;
import perftest.text.Text;

/** Evaluates each test of a {@link Comparison} against the bounds that apply to it. */
public final class RegressionGate {
    private final List<Scoped<Double>> limits;
    private final List<Scoped<List<Requirement>>> requirements;

    /** From the best to the worst. */
    public enum Outcome {
        PASS,
        INCONCLUSIVE,
        FAIL
    }

    /** @param outcome null if no bound applies to the test */
    public record Verdict(
            String name,
            @Nullable MetricChange change,
            @Nullable Outcome outcome,
            List<String> reasons) {}

    /** A bound, and the tests that it applies to. */
    public record Scoped<T>(String tests, Glob pattern, T bound) {
        /** Parses {@code [TESTS:]BOUND}, where {@code *} in {@code TESTS} matches any text. */
        public static <T> Scoped<T> parse(String text, Function<String, T> parser) {
            int colon = text.lastIndexOf(':');
            String tests = colon < 0 ? "*" : text.substring(0, colon).strip();

            return new Scoped<>(
                    tests,
                    new Glob(tests),
                    parser.apply(text.substring(colon + 1).strip()));
        }

        /** A test's own name covers all its pairs and occurrences. */
        boolean covers(Comparison.Entry entry) {
            return pattern.matches(entry.name())
                    || (entry.current() != null
                            && pattern.matches(entry.current().name()));
        }
    }

    /** @param limits the maximum regressions, in percent; the last one that matches a test applies */
    public RegressionGate(List<Scoped<Double>> limits, List<Scoped<List<Requirement>>> requirements) {
        this.limits = limits;
        this.requirements = requirements;
    }

    /** @throws InputException if a bound matches no test, since it would otherwise pass silently */
    public List<Verdict> evaluate(Comparison comparison) {
        Stream.<Scoped<?>>concat(limits.stream(), requirements.stream())
                .filter(bound -> !bound.tests.equals("*")
                        && comparison.getEntries().stream().noneMatch(bound::covers))
                .findFirst()
                .ifPresent(bound -> {
                    throw new InputException("no test of these runs is named " + Text.quote(bound.tests));
                });
        int gatedTestCount = (int) comparison.getEntries().stream()
                .filter(entry -> entry.change() != null && findLimit(entry).isPresent())
                .count();
        List<Verdict> verdicts = new ArrayList<>(comparison.getEntries().stream()
                .map(entry -> evaluateEntry(entry, gatedTestCount))
                .toList());
        if (!limits.isEmpty()
                && verdicts.stream().noneMatch(verdict -> verdict.change != null || verdict.outcome == Outcome.FAIL)) {
            verdicts.add(new Verdict(
                    "--fail-above", null, Outcome.FAIL, List.of("the runs have no measured test in common")));
        } else if (!requirements.isEmpty()
                && comparison.getEntries().stream().allMatch(entry -> entry.current() == null || entry.isSkipped())) {
            verdicts.add(new Verdict("--require", null, Outcome.FAIL, List.of("the new run has no measured result")));
        }
        return verdicts;
    }

    private Optional<Double> findLimit(Comparison.Entry entry) {
        return limits.reversed().stream()
                .filter(limit -> limit.covers(entry))
                .map(Scoped::bound)
                .findFirst();
    }

    private Verdict evaluateEntry(Comparison.Entry entry, int gatedTestCount) {
        List<Outcome> outcomes = new ArrayList<>();
        List<String> reasons = new ArrayList<>();
        Optional<Double> limit = findLimit(entry);
        MetricChange change = entry.change();
        if (limit.isPresent() && change != null) {
            change = change.withGatedTestCount(gatedTestCount);
            outcomes.add(evaluateChange(change, limit.get(), reasons));
        } else if (limit.isPresent() && entry.isMissing()) {
            outcomes.add(Outcome.FAIL);
            reasons.add(entry.reason() + ", so its change was not measured");
        }
        List<Scoped<List<Requirement>>> bounds =
                requirements.stream().filter(bound -> bound.covers(entry)).toList();
        if (entry.current() != null && entry.current().isPartial() && !bounds.isEmpty()) {
            outcomes.add(Outcome.FAIL);
            reasons.add("its result is partial, so --require was not checked");
        } else if (entry.current() != null && !entry.current().isTotal() && !entry.isSkipped() && !bounds.isEmpty()) {
            List<String> misses = entry.current()
                    .withVerdict(bounds.stream()
                            .flatMap(bound -> bound.bound.stream())
                            .toList())
                    .describeMissedBounds();
            outcomes.add(misses.isEmpty() ? Outcome.PASS : Outcome.FAIL);
            reasons.addAll(misses);
        } else if (entry.current() == null && bounds.stream().anyMatch(bound -> !bound.tests.equals("*"))) {
            outcomes.add(Outcome.FAIL);
            reasons.add("--require names this test, but it is not in the new run");
        }
        return new Verdict(
                entry.name(),
                change,
                outcomes.stream().max(Comparator.naturalOrder()).orElse(null),
                reasons);
    }

    /** Passes if the measured change is within the limit, and fails if its whole interval exceeds the limit. */
    private static Outcome evaluateChange(MetricChange change, double limitPercent, List<String> reasons) {
        double excess = change.computeExcess(limitPercent);
        if (excess <= 0) {
            return Outcome.PASS;
        }
        String amount = Double.isInfinite(change.getRatio())
                ? ""
                : Decimals.formatFixed(Math.abs(change.getPercent()), 1) + "% ";
        String finding = change.metric().key() + " is " + amount + "worse, which exceeds --fail-above "
                + Decimals.formatPlain(limitPercent) + "%";
        double margin = change.computeMargin(change.metric().higherIsBetter());
        boolean isInconclusive = excess <= margin;
        reasons.add(
                isInconclusive
                        ? finding + ", but its interval " + change.formatInterval() + " includes that limit; "
                                + suggestRemedy(change)
                        : finding);
        return isInconclusive ? Outcome.INCONCLUSIVE : Outcome.FAIL;
    }

    private static String suggestRemedy(MetricChange change) {
        return change.baselineCount() > 1
                ? "use more than " + change.baselineCount() + " baselines, or a less loaded machine"
                : "use more --trials in both runs, or several --baseline runs";
    }
}
