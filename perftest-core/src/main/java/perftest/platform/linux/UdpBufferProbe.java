package perftest.platform.linux;

import java.util.List;
import java.util.function.ObjLongConsumer;
import perftest.measure.Metric;
import perftest.measure.Probe;

/** Reads the host's count of datagrams dropped for lack of buffer space. A socket's own count also includes corrupt ones. */
public final class UdpBufferProbe implements Probe {
    private static final String NET = "/proc/thread-self/net/";
    private static final List<String> CAUSES = List.of("RcvbufErrors", "MemErrors");

    private boolean measured;

    @Override
    public void open(ObjLongConsumer<Metric> sink, boolean measured) {
        this.measured = measured;
        read(sink);
    }

    @Override
    public void read(ObjLongConsumer<Metric> sink) {
        if (!measured) {
            return;
        }
        // snmp has a line of names followed by a line of values; snmp6 has one line per counter.
        List<String> lines = ProcFiles.read(NET + "snmp")
                .lines()
                .filter(line -> line.startsWith("Udp: "))
                .toList();
        List<String> names = lines.size() == 2 ? List.of(lines.getFirst().split(" ", -1)) : List.of();
        if (names.contains(CAUSES.getFirst())) {
            long drops = 0;
            for (String cause : CAUSES) {
                drops += names.contains(cause)
                        ? ProcFiles.parseLeadingLong(ProcFiles.getWord(lines.get(1), names.indexOf(cause)), 0)
                        : 0;
                drops += ProcFiles.parseLeadingLong(ProcFiles.readField(NET + "snmp6", "Udp6" + cause), 0);
            }
            sink.accept(Metric.HOST_BUFFER_DROPS, drops);
        }
    }
}
