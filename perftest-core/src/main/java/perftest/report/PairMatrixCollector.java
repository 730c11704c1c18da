package perftest.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import perftest.analysis.PairMatrix;
import perftest.result.Result;

/** Groups pair results into one matrix per name, and passes the matrices to a consumer when their test ends. */
public final class PairMatrixCollector {
    private final Consumer<PairMatrix> consumer;
    private final Map<String, PairMatrix> pendingByName = new LinkedHashMap<>();
    private List<String> levels = List.of();

    public PairMatrixCollector(Consumer<PairMatrix> consumer) {
        this.consumer = consumer;
    }

    /** Saved runs have no end event, so a change of levels or a repeated pair also ends the test. */
    public void add(Result result) {
        String name = result.isTotal() ? result.name().replaceFirst(Result.TOTAL_SUFFIX + "$", "") : result.name();
        PairMatrix existing = pendingByName.get(name);
        if (!result.levels().equals(levels) || (existing != null && result.isPair() && existing.has(result))) {
            flush();
        }
        levels = result.levels();
        if (result.isPair() || result.isTotal()) {
            pendingByName.computeIfAbsent(name, PairMatrix::new).add(result);
        }
    }

    public void flush() {
        pendingByName.values().forEach(consumer);
        pendingByName.clear();
    }
}
