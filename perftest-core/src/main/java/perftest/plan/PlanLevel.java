package perftest.plan;

import java.util.List;
import perftest.option.Settings;
import perftest.spec.InputException;

/** One dimension of a plan: a batch file or a sweep. */
public final class PlanLevel {
    static final int MAX_TESTS = 1_000_000;

    /** Files that each include the next one twice produce few tests, but exponentially many lines per test. */
    private static final int MAX_LINES_PER_TEST = 256;

    private final String name;
    private final List<Line> lines;
    private final long testCount;
    private final int depth;
    private final int maxLinesPerTest;

    /** One alternative in a level, with the levels nested under it. */
    public record Line(String name, Settings settings, List<PlanLevel> nested) {
        public Line {
            TransportRegistry.validate(settings);
        }
    }

    public PlanLevel(String name, List<Line> lines) {
        this.name = name;
        this.lines = List.copyOf(lines);
        long sum = 0;
        int maxNestedDepth = 0;
        int maxNestedLines = 0;
        for (Line line : lines) {
            sum += countTests(line.nested);
            int nestedLines = 0;
            for (PlanLevel level : line.nested) {
                maxNestedDepth = Math.max(maxNestedDepth, level.depth);
                nestedLines += level.maxLinesPerTest;
            }
            maxNestedLines = Math.max(maxNestedLines, nestedLines);
        }
        this.testCount = checkTestCount(sum);
        this.depth = maxNestedDepth + 1;
        this.maxLinesPerTest = maxNestedLines + 1;
        if (maxLinesPerTest > MAX_LINES_PER_TEST) {
            throw new InputException("a test of " + name + " would combine more than " + MAX_LINES_PER_TEST + " lines");
        }
    }

    /** Returns the number of tests in the cross product of the levels. */
    static long countTests(List<PlanLevel> levels) {
        long product = 1;
        for (PlanLevel level : levels) {
            product = checkTestCount(product * level.testCount);
        }
        return product;
    }

    static long checkTestCount(long testCount) {
        if (testCount > MAX_TESTS) {
            throw new InputException("the plan has more than 1,000,000 tests");
        }
        return testCount;
    }

    public String name() {
        return name;
    }

    List<Line> lines() {
        return lines;
    }

    int depth() {
        return depth;
    }
}
