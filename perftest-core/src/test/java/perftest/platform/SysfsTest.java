package perftest.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.measure.Fact;
import perftest.platform.cpu.CpuList;
import perftest.report.MachineDescription;
import perftest.result.Result;
import perftest.spec.Side;

class SysfsTest {
    private static final int INDEX = 2;

    @TempDir
    Path root;

    private void writeFile(String name, String line) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), line + "\n");
    }

    /** Creates the kernel's layout: the class directory links to the interface, which links to its device. */
    private void createInterface(String name, String device, String driver, String speed) throws IOException {
        String directory = "devices/" + device + "/net/" + name;
        writeFile(directory + "/ifindex", Integer.toString(INDEX));
        writeFile(directory + "/speed", speed);
        Files.createDirectories(root.resolve("class/net"));
        Files.createSymbolicLink(root.resolve("class/net/" + name), Path.of("../../" + directory));
        if (!driver.isEmpty()) {
            Files.createSymbolicLink(root.resolve(directory + "/device"), Path.of("../.."));
            Files.createSymbolicLink(
                    root.resolve("devices/" + device + "/driver"), root.resolve("bus/drivers/" + driver));
        }
    }

    private Map<Fact, String> describeInterface(String name) {
        return new Sysfs(root).describeInterface(name, INDEX);
    }

    private Map<String, String> describeTuning(String cpus) {
        return new Sysfs(root).describeTuning(CpuList.parse(cpus));
    }

    @Test
    void missingFilesGiveNoEntries() {
        assertThat(describeTuning("0-3")).isEmpty();
        assertThat(describeInterface("eth0")).isEmpty();
    }

    @Test
    void readsTuning() throws IOException {
        writeFile("devices/system/clocksource/clocksource0/current_clocksource", "tsc");
        writeFile("devices/system/cpu/isolated", "");
        for (int cpu = 0; cpu < 3; cpu++) {
            writeFile(
                    "devices/system/cpu/cpu" + cpu + "/cpufreq/scaling_governor",
                    cpu < 2 ? "performance" : "powersave");
        }
        assertThat(MachineDescription.describeTuning(describeTuning("0-1")))
                .contains("governor performance, clock_source tsc, isolated_cpus none");
        writeFile("devices/system/cpu/isolated", "2-3,6");
        assertThat(describeTuning("0-3"))
                .containsEntry("governor", "performance on 0-1; powersave on 2")
                .containsEntry("isolated_cpus", "2-3,6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "0", "65535", "4294967295", ""})
    void unknownSpeedAndNodeAreAbsent(String speed) throws IOException {
        createInterface("eth0", "pci0/nic", "e1000", speed);
        writeFile("devices/pci0/nic/numa_node", "-1");
        writeFile("devices/pci0/numa_node", "1");
        assertThat(describeInterface("eth0")).isEqualTo(Map.of(Fact.INTERFACE_DRIVER, "e1000"));
    }

    @Test
    void virtualInterfaceAndInterfaceOfAnotherNamespaceHaveNoHardware() throws IOException {
        createInterface("veth0", "virtual", "", "10000");
        createInterface("eth0", "pci0/nic", "ice", "25000");
        assertThat(describeInterface("veth0")).isEmpty();
        assertThat(new Sysfs(root).describeInterface("eth0", INDEX + 1)).isEmpty();
    }

    @Test
    void describesEachInterfaceOfAList() throws IOException {
        createInterface("eth0", "pci0/nic", "mlx5_core", "100000");
        writeFile("devices/pci0/nic/numa_node", "0");
        createInterface("eth1", "pci1/slot/virtio0", "virtio_net", "-1");
        writeFile("devices/pci1/slot/numa_node", "1");
        Map<String, String> facts = new HashMap<>(Map.of("server_interface", "eth0,tun0,eth1"));
        InterfaceFacts.describe("eth0,tun0,eth1", this::describeInterface)
                .forEach((key, value) -> facts.put("server_" + key, value));
        assertThat(facts).containsEntry("server_interface_speed_mbit_s", "100000,-,-");
        Result result = new Result(List.of(), Map.of(), Map.of(), facts, List.of(), List.of(), List.of(), "");
        assertThat(MachineDescription.describeInterface(result, Side.SERVER))
                .contains("eth0 (mlx5_core, 100 Gbit/s, NUMA node 0), tun0, eth1 (virtio_net, NUMA node 1)");
        assertThat(MachineDescription.describeInterface(result, Side.CLIENT)).isEmpty();
    }
}
