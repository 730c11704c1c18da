package perftest.run;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import perftest.plan.PlannedTest;
import perftest.platform.cpu.CpuList;
import perftest.spec.CpuOptions;
import perftest.spec.InputException;
import perftest.spec.Side;

/** The CPUs that a plan's tests pin threads to, so that they can be validated before the first test. */
public final class RequestedCpus {
    /** For each side and CPU, the first test that names it. */
    private final Map<Side, Map<Integer, PlannedTest>> firstTests = new EnumMap<>(Side.class);

    void add(PlannedTest test) {
        for (Side side : Side.values()) {
            for (int cpu : test.plan().getCpuIds(side)) {
                firstTests.computeIfAbsent(side, _ -> new LinkedHashMap<>()).putIfAbsent(cpu, test);
            }
        }
    }

    /** Validates the CPUs of an end that runs on this host. */
    public void validateLocalCpus(Side side) {
        if (firstTests.containsKey(side)) {
            requireWithin(side, CpuList.readPermitted());
        }
    }

    /** @throws InputException naming the first test that pins {@code side} to a CPU outside {@code permitted} */
    void requireWithin(Side side, CpuList permitted) {
        firstTests.getOrDefault(side, Map.of()).forEach((cpu, test) -> {
            try {
                new CpuList(List.of(cpu)).requireWithin(permitted);
            } catch (InputException e) {
                throw e.at(CpuOptions.getOption(side).shortestSpelling()
                        + (test.path().isEmpty() ? "" : " of " + test.name()));
            }
        });
    }
}
