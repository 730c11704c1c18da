package perftest.plan;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import perftest.option.Settings;
import perftest.spec.Options;
import perftest.text.AllowList;

/** The defaults that {@code UCX_TLS} and {@code UCX_NET_DEVICES} set, for tests that have no {@code -x} or {@code -d}. */
public final class UcxEnvironment {
    /** The prefix of the placeholder transport name that is used when {@code UCX_TLS} allows none of perftest's transports. */
    static final String LIST_PREFIX = "UCX_TLS=";

    private static final Set<String> HARDWARE_FAMILIES = Set.of(
            "rc", "dc", "ud", "ib", "srd", "gga", "cuda", "gdr", "rocm", "ze", "gaudi", "ugni", "xpmem", "knem",
            "self");

    private final Settings transport;
    private final Settings device;

    public UcxEnvironment(Map<String, String> environment) {
        String transports = environment.getOrDefault("UCX_TLS", "");
        String devices = environment.getOrDefault("UCX_NET_DEVICES", "");
        // A backslash only keeps UCX from reading a name as an alias.
        AllowList list = AllowList.parse(transports.toLowerCase(Locale.ROOT).replace("\\", ""));
        boolean sharesMemory = list.allows("sm", "shm", "mm", "posix")
                || list.allows("sm", "shm", "mm", "sysv")
                || list.allows("sm", "shm", "cma");
        transport = list.allows("tcp")
                ? Settings.NONE
                : Settings.NONE.with(Options.TRANSPORT, sharesMemory ? "shm" : LIST_PREFIX + transports.strip());
        device = AllowList.parse(devices).allowsAll()
                ? Settings.NONE
                : Settings.NONE.with(Options.DEVICE, devices.strip());
    }

    /** Whether {@code name} is a transport that only UCX has. Its tests are skipped, while a typo is an error. */
    static boolean isUcxTransport(String name) {
        return name.toUpperCase(Locale.ROOT).startsWith(LIST_PREFIX)
                || HARDWARE_FAMILIES.contains(name.split("_", 2)[0]);
    }

    /** Returns {@code given} with the defaults applied. {@code UCX_NET_DEVICES} applies only to network sockets, since {@code -d} also selects OpenCL devices. */
    public Settings applyDefaults(Settings given) {
        TransportType type = TransportRegistry.resolve(transport.withOverrides(given));
        Settings defaults = type.isNetwork() && type.isSocket() ? transport.withOverrides(device) : transport;
        return defaults.texts().isEmpty() ? given : defaults.withOverrides(given);
    }
}
