package perftest.platform;

import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import perftest.measure.Fact;

/** Describes the hardware of the network interfaces that a flow used. */
public final class InterfaceFacts {
    private InterfaceFacts() {}

    /** Returns facts by key. For a comma-separated list of {@code names}, each value is a list, with {@code -} for an unknown item. */
    public static Map<String, String> describe(String names) {
        return describe(names, InterfaceFacts::readInterface);
    }

    static Map<String, String> describe(String names, Function<String, Map<Fact, String>> reader) {
        List<Map<Fact, String>> interfaces =
                Stream.of(names.split(",")).map(reader).toList();
        Map<String, String> facts = new HashMap<>();
        interfaces.stream()
                .flatMap(known -> known.keySet().stream())
                .distinct()
                .forEach(fact -> facts.put(
                        fact.getKey(),
                        interfaces.stream()
                                .map(known -> known.getOrDefault(fact, "-"))
                                .collect(Collectors.joining(","))));
        return facts;
    }

    private static Map<Fact, String> readInterface(String name) {
        try {
            NetworkInterface device = name.equals(LocalAddress.LOOPBACK) ? null : NetworkInterface.getByName(name);
            return device == null ? Map.of() : Sysfs.SYSTEM.describeInterface(name, device.getIndex());
        } catch (SocketException unknown) {
            return Map.of();
        }
    }
}
