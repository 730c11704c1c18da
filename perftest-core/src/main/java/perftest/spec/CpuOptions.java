package perftest.spec;

import java.util.ArrayList;
import java.util.List;
import perftest.option.Option;
import perftest.option.Option.Effect;
import perftest.option.Option.Group;
import perftest.option.Option.Value;
import perftest.option.OptionTable;
import perftest.text.Units;

/** The test options that pin measuring threads. Their values stay text, since a short range can name many CPUs. */
public final class CpuOptions {
    public static final int MAX_CPU_COUNT = 8192;

    private static final Group CPUS = new Group("CPUs", Effect.CLIENT);

    public static final Option<String> CLIENT =
            createOption('c', "cpus", "pin this end's measuring threads, as in 0,2-5");
    public static final Option<String> SERVER = createOption(' ', "server-cpus", "pin the server's measuring threads");

    private CpuOptions() {}

    static void addTo(OptionTable table) {
        table.add(CLIENT);
        table.add(SERVER);
    }

    public static Option<String> getOption(Side side) {
        return side == Side.CLIENT ? CLIENT : SERVER;
    }

    /** Parses lists and ranges, such as {@code 0,2-5}. */
    public static List<Integer> parseList(String text) {
        List<Integer> cpuIds = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            String[] bounds = item.strip().split("-", 2);
            int first = Units.parseCount(bounds[0], 0, MAX_CPU_COUNT - 1);
            int last = Units.parseCount(bounds[bounds.length - 1], first, MAX_CPU_COUNT - 1);
            if (cpuIds.size() + last - first >= MAX_CPU_COUNT) {
                throw new InputException("the list names more than " + MAX_CPU_COUNT + " CPUs");
            }
            for (int cpu = first; cpu <= last; cpu++) {
                cpuIds.add(cpu);
            }
        }
        return cpuIds;
    }

    private static Option<String> createOption(char letter, String name, String help) {
        return new Option<>(name, letter, Value.CPUS, CPUS, help, CpuOptions::validateList, null);
    }

    private static String validateList(String text) {
        parseList(text);
        return text;
    }
}
