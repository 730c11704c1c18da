package perftest.plan;

import java.util.List;
import perftest.spec.Requirement;

/**
 * What a flow's result reports, and the bounds that it must meet.
 *
 * @param isPercentileExplicit whether {@code -R} set {@code percentile}
 * @param readsCounters {@code --counters}
 */
public record ReportPlan(
        double percentile, boolean isPercentileExplicit, boolean readsCounters, List<Requirement> requirements) {}
