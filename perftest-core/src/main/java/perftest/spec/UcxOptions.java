package perftest.spec;

import java.util.Set;
import java.util.function.Function;
import perftest.option.Option;
import perftest.option.Option.Effect;
import perftest.option.Option.Group;
import perftest.option.Option.Value;
import perftest.option.OptionTable;

/** The options of ucx_perftest that perftest accepts and does not implement. */
final class UcxOptions {
    private static final Group UNSUPPORTED = new Group("Unsupported UCX features, which skip the test", Effect.SKIPS);
    private static final Group IGNORED = new Group("UCX internals, accepted with no effect", Effect.NONE);

    private UcxOptions() {}

    static void addTo(OptionTable table) {
        // UCX's -a took a device type before it became a flag, and its -e was a flag before it took a mode.
        Option<String> accelerator =
                table.add(createUnsupported('a', "accelerator", Value.FLAG, "device-initiated communication"));
        table.addOptionalValue(accelerator, MemoryType::isGpuType);
        table.add(createAlias("device-api", accelerator));
        table.addOptionalValue(table.add(createIgnored('e', Value.FLAG)), Set.of("none", "peer", "failover")::contains);
        table.add(createAlias("buffer-count", Options.BUFFERS));
        table.add(createUnsupported('g', "daemon-local", Value.ADDRESS, "offload to a local daemon"));
        table.add(createUnsupported('G', "daemon-remote", Value.ADDRESS, "offload to a remote daemon"));
        table.add(createUnsupported('K', "mad", Value.ADDRESS, "set-up over InfiniBand management datagrams"));
        "zIBoyq".chars().forEach(letter -> table.add(createIgnored((char) letter, Value.FLAG)));
        "MALFY".chars().forEach(letter -> table.add(createIgnored((char) letter, Value.VALUE)));
    }

    private static Option<String> createUnsupported(char letter, String name, Value value, String help) {
        return new Option<>(name, letter, value, UNSUPPORTED, help, OptionValues::parseText, null);
    }

    private static Option<String> createIgnored(char letter, Value value) {
        return new Option<>(String.valueOf(letter), letter, value, IGNORED, "", Function.identity(), null);
    }

    private static Option<String> createAlias(String name, Option<?> target) {
        return new Option<>(
                name, ' ', target.value(), target.group(), "same as " + target.spelling(), Function.identity(), target);
    }
}
