package perftest.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import perftest.measure.Fact;
import perftest.platform.linux.ProcFiles;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.Side;
import perftest.text.Bitrates;
import perftest.text.Names;
import perftest.text.Text;

/** Formats an end's kernel tuning and network interfaces. */
public final class MachineDescription {
    private MachineDescription() {}

    /** Returns text such as {@code governor performance, clock_source tsc}, or empty if {@code machine} has no such entry. */
    public static Optional<String> describeTuning(Map<String, String> machine) {
        return Stream.of("governor", "clock_source", "isolated_cpus")
                .filter(machine::containsKey)
                .map(key -> key + " " + machine.get(key))
                .reduce((left, right) -> left + ", " + right);
    }

    /** Returns text such as {@code eth0 (mlx5_core, 100 Gbit/s, NUMA node 0)}, or empty if the end used no known interface. */
    public static Optional<String> describeInterface(Result result, Side side) {
        return Optional.ofNullable(result.facts().get(Names.of(side) + "_" + Column.INTERFACE.key()))
                .map(list -> {
                    String[] names = list.split(",", -1);
                    List<String> descriptions = new ArrayList<>();
                    for (int index = 0; index < names.length; index++) {
                        descriptions.add(names[index] + describeHardware(result, side, index));
                    }
                    return Text.toPrintable(descriptions.stream().distinct().collect(Collectors.joining(", ")));
                });
    }

    private static String describeHardware(Result result, Side side, int index) {
        return Stream.of(
                        findItem(result, Fact.INTERFACE_DRIVER.getKey(side), index),
                        findItem(result, Fact.INTERFACE_SPEED_MBIT_S.getKey(side), index)
                                .map(text -> ProcFiles.parseLeadingLong(text, 0))
                                .filter(speed -> speed > 0)
                                .map(speed -> Bitrates.format(1e6 * speed)),
                        findItem(result, Fact.INTERFACE_NUMA_NODE.getKey(side), index)
                                .map(node -> "NUMA node " + node))
                .flatMap(Optional::stream)
                .reduce((left, right) -> left + ", " + right)
                .map(text -> " (" + text + ")")
                .orElse("");
    }

    private static Optional<String> findItem(Result result, String key, int index) {
        return Stream.of(result.facts().getOrDefault(key, "-").split(","))
                .skip(index)
                .findFirst()
                .filter(item -> !item.equals("-"));
    }
}
