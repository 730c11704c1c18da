package perftest.cluster;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import perftest.cluster.ClusterMessage.Bye;
import perftest.cluster.ClusterMessage.Lost;
import perftest.cluster.ClusterMessage.Ready;
import perftest.control.Channel;
import perftest.control.PeerLostException;
import perftest.measure.Clock;
import perftest.measure.Deadline;
import perftest.spec.Failure;
import perftest.text.Text;
import perftest.text.Units;

/** The hosts of a run, by rank. A launcher attaches them from any thread, and the coordinator polls their messages. */
public final class HostRegistry implements AutoCloseable {
    private static final long POLL_TIMEOUT_MS = 50;
    private static final long EXIT_TIMEOUT_NS = 2 * Units.SECOND_NS;

    private final List<HostState> hosts = new ArrayList<>();
    private final boolean hasNames;
    private final Consumer<String> warningLog;
    private final BooleanSupplier stopRequested;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private volatile boolean closed;

    record Event(HostState host, ClusterMessage message) {}

    /**
     * @param names if any is empty, the names that the hosts report are used
     * @param warningLog receives a message for each lost host
     */
    public HostRegistry(List<String> names, Consumer<String> warningLog, BooleanSupplier stopRequested) {
        hasNames = !names.contains("");
        names.forEach(name -> hosts.add(new HostState(hosts.size(), hasNames ? name : "rank " + hosts.size())));
        this.warningLog = warningLog;
        this.stopRequested = stopRequested;
    }

    public int size() {
        return hosts.size();
    }

    HostState get(int rank) {
        return hosts.get(rank);
    }

    List<HostState> listHosts() {
        return hosts;
    }

    /** @param address the address at which the other hosts reach this host */
    public void attach(int rank, String address, Channel<ClusterMessage> channel) {
        HostState host = get(rank);
        host.address = address;
        host.connection = new HostState.Connection(channel::send, channel::abort);
        channel.setMonitors(List.of(new Channel.Monitor<ClusterMessage>() {
            @Override
            public void onMessage(ClusterMessage message) {
                enqueue(rank, message);
            }

            @Override
            public void onLoss(PeerLostException cause) {
                fail(rank, Failure.describe(cause));
            }
        }));
        if (closed) {
            channel.abort();
        }
    }

    void enqueue(int rank, ClusterMessage message) {
        events.add(new Event(get(rank), message));
    }

    public void fail(int rank, String cause) {
        enqueue(rank, new Lost(cause));
    }

    /** Returns when every host has started or is lost, or the run is interrupted. */
    public void awaitStart(IntConsumer progress) {
        for (int pendingCount = size(); pendingCount > 0 && !stopRequested.getAsBoolean(); ) {
            Event event = pollEvent();
            if (event != null && event.message instanceof Ready ready && event.host.ready == null) {
                event.host.ready = ready;
            }
            pendingCount = (int) hosts.stream()
                    .filter(host -> host.lossReason == null && host.ready == null)
                    .count();
            progress.accept(size() - pendingCount);
        }
        assignUniqueNames();
    }

    private void assignUniqueNames() {
        for (HostState host : hosts) {
            host.name = hasNames || host.ready == null
                    ? host.name
                    : Text.toPrintable(host.ready.machine().getOrDefault("host", host.name));
        }
        Map<String, Long> counts =
                hosts.stream().collect(Collectors.groupingBy(host -> host.name, Collectors.counting()));
        hosts.forEach(host -> host.name += counts.getOrDefault(host.name, 0L) > 1 ? "#" + host.rank : "");
    }

    /** Returns the next message or loss of a live host, or null after at most {@code POLL_TIMEOUT_MS}. */
    @Nullable
    Event pollEvent() {
        try {
            Event event = events.poll(POLL_TIMEOUT_MS, TimeUnit.MILLISECONDS);
            if (event == null || event.host.lossReason != null) {
                return null;
            } else if (event.message instanceof Lost(String cause)) {
                markLost(event.host, cause);
            }
            return event;
        } catch (InterruptedException e) {
            throw new Failure("interrupted while waiting for the hosts", e);
        }
    }

    private void markLost(HostState host, String cause) {
        host.lossReason = (host.ready == null ? "did not start: " : "was lost: ") + Text.toPrintable(cause);
        host.disconnect();
        if (!stopRequested.getAsBoolean() && !closed) {
            warningLog.accept(host.name + " " + host.lossReason);
        }
    }

    public boolean hasLostHost() {
        return hosts.stream().anyMatch(host -> host.lossReason != null);
    }

    /** Returns each host's name and machine description, for the saved run. */
    public List<Map<String, String>> describeHosts() {
        List<Map<String, String>> descriptions = new ArrayList<>();
        for (HostState host : hosts) {
            Map<String, String> properties = new LinkedHashMap<>(Map.of("name", host.name));
            properties.putAll(host.ready == null ? Map.of() : host.ready.machine());
            descriptions.add(properties);
        }
        return descriptions;
    }

    /** Closes every channel without sending {@code Bye}, which ends any wait for a host. Any thread may call this. */
    public void abort() {
        closed = true;
        hosts.forEach(HostState::disconnect);
    }

    /** Waits up to {@code EXIT_TIMEOUT_NS} for the agents to exit, so that none outlives the run. */
    @Override
    public void close() {
        closed = true;
        hosts.forEach(host -> host.send(new Bye()));
        Deadline deadline = Deadline.after(Clock.SYSTEM, EXIT_TIMEOUT_NS);
        while (hosts.stream().anyMatch(host -> host.connection != null && host.lossReason == null)
                && !deadline.hasExpired()) {
            pollEvent();
        }
        abort();
    }
}
