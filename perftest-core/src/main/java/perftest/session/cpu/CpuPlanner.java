package perftest.session.cpu;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import perftest.plan.TestPlan;
import perftest.platform.cpu.CoreAllocator;
import perftest.platform.cpu.CpuList;
import perftest.spec.Side;
import perftest.text.Decimals;

/** Chooses the CPUs and the wait mode of a session's tests, where the user specified none. */
public final class CpuPlanner {
    /**
     * One end's CPUs.
     *
     * @param pinned the CPUs that the user specified, if any
     * @param quota in CPUs; infinite for none
     */
    record End(Side side, CpuList usable, CpuList pinned, double quota) {
        /** A test's own CPUs override those of the session. */
        End withCpusOf(TestPlan testPlan) {
            CpuList cpus = new CpuList(testPlan.getCpuIds(side));
            return cpus.isAny() ? this : new End(side, usable, cpus, quota);
        }
    }

    private final End sessionClient;
    private final End sessionServer;
    private final boolean sameMachine;
    private final boolean sameQuota;
    private final boolean pins;
    private final boolean oversubscribed;
    private final Map<Set<Integer>, CoreAllocator> allocatorsByCpus = new HashMap<>();

    /**
     * @param serverOverride replaces the CPUs that the server pins its threads to, unless it is {@link CpuList#ANY}
     * @param choosesCpus whether threads that were given no CPUs get idle cores of their own
     * @param oversubscribed whether other tests leave the ends too few CPUs
     */
    public CpuPlanner(
            HostCpus clientHost,
            HostCpus serverHost,
            CpuList serverOverride,
            boolean sameMachine,
            boolean choosesCpus,
            boolean oversubscribed) {
        sessionClient = new End(Side.CLIENT, clientHost.usable(), clientHost.pinned(), clientHost.quota());
        sessionServer = new End(
                Side.SERVER,
                serverHost.usable(),
                serverOverride.isAny() ? serverHost.pinned() : serverOverride,
                serverHost.quota());
        this.sameMachine = sameMachine;
        this.oversubscribed = oversubscribed;
        sameQuota = sameMachine && serverHost.quotaId().equals(clientHost.quotaId());
        pins = sameMachine && choosesCpus && !oversubscribed;
    }

    public CpuPlan planCpus(TestPlan requested) {
        End client = sessionClient.withCpusOf(requested);
        End server = sessionServer.withCpusOf(requested);
        int threads = requested.getThreadCount();
        double quota = Math.min(client.quota, server.quota);
        int busyThreadCount = sameQuota ? 2 * threads : threads;
        // An explicit -E poll keeps spinning, regardless of the quota.
        boolean savesQuota = quota > 0
                && quota < busyThreadCount
                && (!requested.isWaitModeExplicit()
                        || requested.getPrimaryFlow().sleeps());
        // A thread that yields to another flow's busy one loses a whole time slice, but a sleeping one wakes at once.
        boolean sharesCpus = !requested.isWaitModeExplicit()
                && (oversubscribed || (requested.flows().size() > 1 && isOversubscribed(client, server, threads)));
        TestPlan testPlan = savesQuota || sharesCpus ? requested.withSleepingWaits() : requested;
        List<End> unpinnedEnds = new ArrayList<>(Stream.of(client, server)
                .filter(end -> pins && end.pinned.isAny())
                .toList());
        // The end with fewer usable CPUs is assigned first.
        unpinnedEnds.sort(Comparator.comparingInt(end -> end.usable.getCpuIds().size()));
        // Even sleeping ends overlap, so they stay within a shared quota only on at most that many CPUs.
        boolean confined = savesQuota
                && sameQuota
                && unpinnedEnds.size() == 2
                && client.usable.getCpuIds().equals(server.usable.getCpuIds());
        CoreAllocator.Claim claim = claimCpus(
                client,
                server,
                unpinnedEnds,
                confined ? Math.max(1, (int) quota) : unpinnedEnds.size() * threads,
                threads);
        CpuList clientCpus = getAssignedCpus(claim, client, unpinnedEnds, confined);
        CpuList serverCpus = getAssignedCpus(claim, server, unpinnedEnds, confined);
        Set<Integer> occupied = clientCpus.getOccupiedCpus(threads, client.usable);
        occupied.addAll(serverCpus.getOccupiedCpus(threads, server.usable));
        String warning =
                "a CPU quota of " + Decimals.formatSignificant(savesQuota ? quota : 0, 3) + " is too small for "
                        + busyThreadCount
                        + " busy threads, so they slept while they waited"
                        + (confined && !clientCpus.isAny() ? ", and shared CPU " + clientCpus : "")
                        + "; raise the quota, or use -E poll";
        return new CpuPlan(
                testPlan,
                clientCpus,
                serverCpus,
                client.pinned.isAny(),
                server.pinned.isAny(),
                oversubscribed || (sameMachine && 2 * threads > occupied.size()),
                savesQuota ? Optional.of(warning) : Optional.empty(),
                claim);
    }

    private boolean isOversubscribed(End client, End server, int threads) {
        Set<Integer> clients = client.pinned.getOccupiedCpus(threads, client.usable);
        Set<Integer> servers = server.pinned.getOccupiedCpus(threads, server.usable);
        return threads > Math.min(clients.size(), servers.size())
                || (sameMachine
                        && 2L * threads
                                > Stream.concat(clients.stream(), servers.stream())
                                        .distinct()
                                        .count());
    }

    /** Alternates between the ends, which puts the two threads of a connection on adjacent cores. */
    private CoreAllocator.Claim claimCpus(End client, End server, List<End> unpinnedEnds, int count, int threads) {
        Set<Integer> all = new HashSet<>(client.usable.getCpuIds());
        all.addAll(server.usable.getCpuIds());
        all.addAll(client.pinned.getCpuIds());
        all.addAll(server.pinned.getCpuIds());
        if (unpinnedEnds.isEmpty() || count > all.size() || all.size() == 1 || !CpuList.canPin()) {
            return CoreAllocator.Claim.NONE;
        }
        CoreAllocator allocator = allocatorsByCpus.computeIfAbsent(all, CoreAllocator::forCpus);
        Set<Integer> reservedCpus = client.pinned.getOccupiedCpus(threads, CpuList.ANY);
        reservedCpus.addAll(server.pinned.getOccupiedCpus(threads, CpuList.ANY));
        return allocator.claim(
                IntStream.range(0, count)
                        .mapToObj(index -> unpinnedEnds.get(index % unpinnedEnds.size()).usable)
                        .toList(),
                reservedCpus);
    }

    private static CpuList getAssignedCpus(
            CoreAllocator.Claim claim, End end, List<End> unpinnedEnds, boolean confined) {
        if (claim.cpus().isEmpty() || !end.pinned.isAny()) {
            return end.pinned;
        }
        List<Integer> cpus = new ArrayList<>();
        for (int index = 0; index < claim.cpus().size(); index++) {
            if (confined || unpinnedEnds.get(index % unpinnedEnds.size()).side == end.side) {
                cpus.add(claim.cpus().get(index));
            }
        }
        return new CpuList(cpus);
    }
}
