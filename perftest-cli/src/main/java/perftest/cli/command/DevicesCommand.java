package perftest.cli.command;

import com.beust.jcommander.ParametersDelegate;
import java.io.File;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import perftest.cli.console.ExitCode;
import perftest.cli.console.Terminal;
import perftest.device.OpenClDevice;
import perftest.plan.MemoryRegistry;
import perftest.plan.TransportRegistry;
import perftest.plan.TransportType;
import perftest.session.ServerOptions;
import perftest.spec.Failure;
import perftest.spec.IoPath;
import perftest.text.Names;
import perftest.text.Text;
import perftest.text.Units;
import perftest.transport.socket.SocketPaths;

/** {@code perftest devices}: what this machine offers to {@code -x}, {@code --io} and {@code -d}. */
public final class DevicesCommand extends Subcommand {
    @ParametersDelegate
    final PluginOption plugins = new PluginOption();

    @Override
    String getUsage() {
        return """
                Usage: perftest devices
                Lists the transports, memory types, socket paths, interfaces and OpenCL devices.
                """;
    }

    @Override
    ExitCode execute(List<String> operands, Terminal terminal) {
        if (!operands.isEmpty()) {
            throw createUsageError("unexpected operand " + Text.quote(operands.getFirst()));
        }
        plugins.loadPlugins();
        List<String> devices = new ArrayList<>();
        String openClStatus = "available";
        try {
            for (OpenClDevice device : OpenClDevice.listDevices()) {
                devices.add(formatRow(
                        Integer.toString(device.index()),
                        device.name() + " (" + device.kind() + ", driver " + device.driver() + ", buffers up to "
                                + device.maxBufferBytes() / Units.MIB + " MiB)"));
            }
        } catch (Failure e) {
            openClStatus = "not available: " + e.getMessage();
        }
        File shmDirectory = new File(new ServerOptions().shmDir);
        String shmStatus =
                shmDirectory.canWrite() ? "available" : "not available in " + shmDirectory + "; give another --shm-dir";
        List<String> lines = new ArrayList<>(List.of(
                "Transports (-x):",
                formatRow("tcp", "available"),
                formatRow("udp", "available"),
                formatRow("uds", shmStatus),
                formatRow("shm", shmStatus),
                formatRow("opencl", openClStatus)));
        TransportRegistry.listTypes().stream()
                .filter(TransportType::isPlugin)
                .forEach(type -> lines.add(formatRow(type.name(), describePlugin(type))));
        TransportRegistry.getLoadErrors().forEach(error -> lines.add("  not available: " + error));
        lines.add("Memory types (-m):");
        MemoryRegistry.listNames().forEach(name -> lines.add(formatRow(name, "available")));
        MemoryRegistry.getLoadErrors().forEach(error -> lines.add("  not available: " + error));
        lines.add("Socket paths (--io):");
        for (IoPath path : IoPath.values()) {
            lines.add(formatRow(
                    Names.of(path),
                    SocketPaths.getUnavailabilityReason(path)
                            .map(cause -> "not available: " + cause)
                            .orElse("available")));
        }
        lines.add("Network interfaces (-d):");
        lines.addAll(listInterfaces());
        lines.add("OpenCL devices (-d):");
        lines.addAll(devices.isEmpty() ? List.of("  none") : devices);
        terminal.getStandardOutput().write(String.join("\n", lines) + "\n");
        return ExitCode.OK;
    }

    private static String describePlugin(TransportType type) {
        return "plug-in, messages up to " + type.maxMessageBytes() + " bytes"
                + (type.optionNames().isEmpty()
                        ? ""
                        : ", options " + String.join(", ", new TreeSet<>(type.optionNames())));
    }

    private static List<String> listInterfaces() {
        try {
            return NetworkInterface.networkInterfaces()
                    .map(each -> formatRow(
                            each.getName(),
                            each.inetAddresses()
                                    .map(InetAddress::getHostAddress)
                                    .collect(Collectors.joining(" "))))
                    .toList();
        } catch (SocketException e) {
            return List.of("  " + Failure.describe(e));
        }
    }

    private static String formatRow(String name, String text) {
        return "  " + Text.padCell(name, Math.max(10, name.length() + 1)) + text;
    }
}
