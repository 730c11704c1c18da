package perftest.session;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import perftest.control.PeerLostException;
import perftest.plan.TestPlan;
import perftest.platform.LocalAddress;
import perftest.session.SessionMessage.PathChoice;
import perftest.session.SessionMessage.PathOffer;
import perftest.session.listen.Listener;
import perftest.spec.Failure;
import perftest.spec.SkipException;
import perftest.text.AllowList;
import perftest.text.Text;
import perftest.transport.DataPath;

/**
 * Negotiates the paths of a test's data. Under {@code -d} the server offers its addresses, the client picks one for each
 * of the named interfaces, and HOST carries only the control connection.
 */
final class DataPaths {

    /** Matches UCX's {@code device:port}, and the device names of the kernel's RDMA drivers and of udev. */
    private static final Pattern RDMA_DEVICE = Pattern.compile(
            ".+:\\d+|(mlx\\d|mthca|hfi1|qib|irdma|i40iw|bnxt_re|qedr|cxgb4|hns_|efa_|erdma|ionic_|mana_|rxe|siw|rdmap|roce|iwp).*");

    /** The preference of a source and target pair, best first. */
    private enum Preference {
        /** The server has an interface of the same name on its subnet. */
        SAME_NAME,
        /** The routing table already reaches HOST through the interface. */
        ROUTED_HOST,
        ON_LINK,
        ON_LINK_HOST,
        ROUTED,
        /** A socket that is bound to the interface may still find a route to HOST. */
        HOST,
        NONE
    }

    /** @param device the server's interface; empty for HOST, which may be a router's or a tunnel's address */
    private record Target(InetAddress address, String device, Optional<LocalAddress> route) {}

    private record Choice(LocalAddress source, Target target, Preference preference) {}

    /** @param unusable the names in {@code -d} that are missing or do not reach the server, except RDMA devices */
    record Selection(List<DataPath> paths, List<String> unusable) {
        static Selection of(List<DataPath> paths) {
            return new Selection(paths, List.of());
        }

        List<String> getWarnings(int threadCount) {
            List<String> warnings = new ArrayList<>();
            if (threadCount < paths.size()) {
                warnings.add("no data used "
                        + paths.stream().skip(threadCount).map(DataPath::device).collect(Collectors.joining(", "))
                        + ", since each thread uses one interface of -d or UCX_NET_DEVICES; use -T " + paths.size());
            }
            if (!unusable.isEmpty()) {
                warnings.add("no data used " + String.join(", ", unusable)
                        + " of -d or UCX_NET_DEVICES: missing, down, or with no route to the server");
            }
            return warnings;
        }
    }

    /** The client's paths, and the message that announces them to the server. */
    record Negotiation(Selection selection, PathChoice reply) {}

    private DataPaths() {}

    /** Returns the test's {@code -d}, or an empty string if it names no network interface. */
    static String getDevice(TestPlan testPlan) {
        String device = testPlan.device();
        return testPlan.flows().stream().anyMatch(flow -> flow.transport().isNetwork())
                        && !device.equals("memory")
                        && !AllowList.parse(device).allowsAll()
                ? device
                : "";
    }

    static PathOffer createOffer(Listener listener, List<LocalAddress> localAddresses) {
        Map<String, String> addresses = new LinkedHashMap<>();
        localAddresses.stream()
                .filter(local -> listener.listensOn(local.address())
                        && !local.isLoopback()
                        && !local.address().isLinkLocalAddress())
                .limit(PathOffer.MAX_ADDRESSES)
                .forEach(local -> addresses.put(toHex(local.address()), local.device()));
        return new PathOffer(listener.getAddress().getPort(), addresses);
    }

    /** @param routes returns the source address that the routing table selects for a destination */
    static Negotiation choosePaths(
            String device,
            PathOffer offer,
            InetSocketAddress host,
            List<LocalAddress> localAddresses,
            Function<InetAddress, Optional<LocalAddress>> routes) {
        List<Target> targets =
                new ArrayList<>(List.of(new Target(host.getAddress(), "", routes.apply(host.getAddress()))));
        offer.interfaces().forEach((text, name) -> {
            InetAddress address = parseAddress(text);
            targets.add(new Target(address, name, routes.apply(address)));
        });
        // Behind NAT, the server's subnets may match the local ones by coincidence.
        boolean direct = offer.interfaces().containsKey(toHex(host.getAddress()));
        List<LocalAddress> sources = findSources(device, localAddresses);
        List<Choice> candidates = sources.stream()
                .flatMap(source -> targets.stream()
                        .map(target ->
                                new Choice(source, target, getPreference(source, target, host.getAddress(), direct))))
                .filter(choice -> choice.preference != Preference.NONE)
                .toList();
        if (candidates.isEmpty()) {
            throw new Failure("-d " + device + " cannot reach the server: " + describeUnreachable(targets));
        }
        List<Choice> choices = new ArrayList<>();
        Comparator<Choice> bestFirst = Comparator.comparing(Choice::preference)
                .thenComparing(choice ->
                        choice.target.address.getClass() != host.getAddress().getClass())
                .thenComparing(choice -> choices.stream().anyMatch(chosen -> chosen.target.equals(choice.target)))
                .thenComparing(choice -> !choice.target.route.equals(Optional.of(choice.source)));
        List<String> listed = isAddress(device) ? List.of() : expandNames(AllowList.parse(device), localAddresses);
        for (String name : listed) {
            candidates.stream()
                    .filter(choice -> choice.source.device().equals(name) && choice.preference != Preference.HOST)
                    .min(bestFirst)
                    .filter(_ -> choices.size() < PathChoice.MAX_PATHS)
                    .ifPresent(choices::add);
        }
        if (choices.isEmpty()) {
            choices.add(Collections.min(candidates, bestFirst));
        }
        List<String> unusable = listed.stream()
                .filter(name -> choices.stream()
                        .noneMatch(choice -> choice.source.device().equals(name)))
                .filter(RDMA_DEVICE.asMatchPredicate().negate())
                .toList();
        List<DataPath> paths =
                choices.stream().map(choice -> toPath(choice, offer, host)).toList();
        return new Negotiation(new Selection(paths, unusable), toPathChoice(choices));
    }

    private static DataPath toPath(Choice choice, PathOffer offer, InetSocketAddress host) {
        return new DataPath(
                choice.target.device.isEmpty() ? host : new InetSocketAddress(choice.target.address, offer.port()),
                choice.source.address(),
                choice.source.device(),
                isRouted(choice.source, choice.target),
                choice.preference == Preference.HOST
                        ? "the server listens on no address that " + choice.source.device()
                                + " has a route to; check its --bind and that interface's subnet"
                        : "");
    }

    private static PathChoice toPathChoice(List<Choice> choices) {
        return new PathChoice(choices.stream()
                .map(choice -> new PathChoice.Pair(
                        toHex(choice.source.address()),
                        choice.target.device.isEmpty() ? "" : toHex(choice.target.address)))
                .toList());
    }

    private static boolean isAddress(String device) {
        return device.matches("[\\d.]+|\\[?\\p{XDigit}*:\\p{XDigit}*:.*");
    }

    /** Returns the names in the list's order, with each range replaced by its interfaces. An exclusion list has none. */
    private static List<String> expandNames(AllowList list, List<LocalAddress> localAddresses) {
        if (list.negated()) {
            return List.of();
        }
        return list.names().stream()
                .flatMap(name -> {
                    List<String> matches = localAddresses.stream()
                            .map(LocalAddress::device)
                            .filter(new AllowList(false, List.of(name))::allows)
                            .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                            .toList();
                    return matches.isEmpty() ? Stream.of(name) : matches.stream();
                })
                .distinct()
                .toList();
    }

    private static List<LocalAddress> findSources(String device, List<LocalAddress> localAddresses) {
        AllowList list = AllowList.parse(device);
        List<LocalAddress> sources;
        try {
            sources = isAddress(device)
                    ? LocalAddress.find(InetAddress.getByName(device), localAddresses).stream()
                            .toList()
                    : localAddresses.stream()
                            .filter(local -> list.allows(local.device()))
                            .toList();
        } catch (UnknownHostException e) {
            sources = List.of();
        }
        if (!sources.isEmpty()) {
            return sources;
        } else if (!isAddress(device)
                && !list.negated()
                && list.names().stream().allMatch(RDMA_DEVICE.asMatchPredicate())) {
            throw new SkipException(
                    device + ", from -d or UCX_NET_DEVICES, names RDMA hardware, which perftest does not use");
        }
        throw new Failure(device
                + ", from -d or UCX_NET_DEVICES, matches no interface or address that is up on this machine; available: "
                + localAddresses.stream()
                        .map(LocalAddress::device)
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining(", ")));
    }

    private static Preference getPreference(LocalAddress source, Target target, InetAddress host, boolean direct) {
        boolean isLocal = target.route.filter(LocalAddress::isLoopback).isPresent();
        if (source.address().getClass() != target.address.getClass()
                || source.address().isLinkLocalAddress() != target.address.isLinkLocalAddress()
                || source.isLoopback() != isLocal) {
            return Preference.NONE;
        }
        boolean onLink = !isLocal && source.isOnLink(target.address);
        if (target.device.isEmpty()) {
            return isRouted(source, target)
                    ? Preference.ROUTED_HOST
                    : onLink ? Preference.ON_LINK_HOST : Preference.HOST;
        } else if (direct && onLink && target.device.equals(source.device())) {
            return Preference.SAME_NAME;
        }
        // An address that both hosts have, such as a container bridge's, would route to this host.
        return isLocal || target.address.equals(host)
                ? Preference.NONE
                : onLink ? Preference.ON_LINK : isRouted(source, target) ? Preference.ROUTED : Preference.NONE;
    }

    private static boolean isRouted(LocalAddress source, Target target) {
        return target.route
                .filter(route -> route.device().equals(source.device()))
                .isPresent();
    }

    private static String describeUnreachable(List<Target> targets) {
        return targets.get(0).route.filter(LocalAddress::isLoopback).isPresent()
                ? "it is on this host, so its data would go over lo"
                : "none of its addresses matches that interface's address family and scope: "
                        + targets.stream()
                                .map(target -> target.address.getHostAddress())
                                .distinct()
                                .collect(Collectors.joining(", "));
    }

    /** Returns the server's paths for the client's answer to {@code offer}. */
    static List<DataPath> acceptPaths(
            PathChoice reply, PathOffer offer, InetSocketAddress controlAddress, List<LocalAddress> localAddresses) {
        return reply.paths().stream()
                .map(pair -> acceptPath(pair, offer, controlAddress, localAddresses))
                .toList();
    }

    private static DataPath acceptPath(
            PathChoice.Pair pair,
            PathOffer offer,
            InetSocketAddress controlAddress,
            List<LocalAddress> localAddresses) {
        String chosen = pair.target();
        if (chosen.isEmpty()) {
            return DataPath.to(controlAddress);
        } else if (!offer.interfaces().containsKey(chosen)) {
            throw new Failure("the client chose an address that was not offered");
        }
        InetSocketAddress server = new InetSocketAddress(parseAddress(chosen), controlAddress.getPort());
        InetAddress source = parseAddress(pair.source());
        // With two interfaces on one subnet, the routing table would reply through the first.
        return LocalAddress.find(server.getAddress(), localAddresses)
                .filter(local -> !local.isLoopback() && local.isOnLink(source) && !source.isLinkLocalAddress())
                .filter(local -> LocalAddress.findSourceAddress(source, localAddresses)
                        .filter(route -> !route.isLoopback() && !route.device().equals(local.device()))
                        .isPresent())
                .map(local -> new DataPath(server, null, local.device(), false, ""))
                .orElse(DataPath.to(server));
    }

    /** Addresses are sent as bytes, so that a peer's input never causes a name lookup. */
    private static String toHex(InetAddress address) {
        return HexFormat.of().formatHex(address.getAddress());
    }

    private static InetAddress parseAddress(String hex) {
        try {
            return InetAddress.getByAddress(HexFormat.of().parseHex(hex));
        } catch (UnknownHostException | IllegalArgumentException e) {
            throw new PeerLostException("the peer violated the protocol: " + Text.quote(hex) + " is not an address");
        }
    }
}
