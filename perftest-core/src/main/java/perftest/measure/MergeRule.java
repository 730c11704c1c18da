package perftest.measure;

/** Combines the values of one {@link Metric} from several threads or trials. */
enum MergeRule {
    SUM,
    MAX,
    MIN;

    /** Returns the other value if one is {@link Metrics#ABSENT}. */
    long merge(long first, long second) {
        if (first < 0 || second < 0) {
            return Math.max(first, second);
        }
        return switch (this) {
            case SUM -> first + second;
            case MAX -> Math.max(first, second);
            case MIN -> Math.min(first, second);
        };
    }
}
