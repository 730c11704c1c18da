package perftest.analysis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import perftest.measure.Fact;
import perftest.measure.PeerMetrics;
import perftest.spec.Column;
import perftest.spec.Side;

/**
 * The effective configuration, as the transport and the two ends report it.
 *
 * @param columns text for the result's columns, such as the socket path and the protocol
 * @param options the defaults that were adjusted for the path or the machine, by long name
 * @param facts other properties that explain the result: pinning, addresses, congestion control
 * @param links each end's link metrics after the test
 * @param cpuOversubscribed whether the test's threads outnumbered the CPUs, which has its own warning
 * @param warnings warnings, each with its remedy
 */
public record Conditions(
        Map<Column, String> columns,
        Map<String, String> options,
        Map<String, String> facts,
        PeerMetrics links,
        boolean cpuOversubscribed,
        List<String> warnings) {
    /** The key of the fact that holds the latency between the two ends' CPUs, before and after the test. */
    public static final String CORE_DISTANCE = "core_distance_ns";

    public Optional<String> getFact(Side side, Fact fact) {
        return Optional.ofNullable(facts.get(fact.getKey(side)));
    }

    /** Returns whether the end's congestion control is any version of BBR. */
    boolean usesBbr(Side side) {
        return getFact(side, Fact.CONGESTION).orElse("").startsWith("bbr");
    }

    public Conditions withFacts(Map<String, String> addedFacts) {
        Map<String, String> mergedFacts = new TreeMap<>(facts);
        mergedFacts.putAll(addedFacts);
        return new Conditions(columns, options, mergedFacts, links, cpuOversubscribed, warnings);
    }

    /**
     * Returns the conditions of {@code later}, a trial on new connections, with the link metrics and the warnings of
     * both. Of the warnings that differ only in their numbers, the first remains.
     */
    public Conditions mergeWith(Conditions later) {
        Map<String, String> warningsByTemplate = new LinkedHashMap<>();
        Stream.concat(warnings.stream(), later.warnings.stream())
                .forEach(warning -> warningsByTemplate.putIfAbsent(warning.replaceAll("[0-9.]+", ""), warning));
        return new Conditions(
                later.columns,
                later.options,
                later.facts,
                links.plus(later.links),
                later.cpuOversubscribed,
                List.copyOf(warningsByTemplate.values()));
    }

    /** Merges the conditions of each result. {@code earlier} is empty before the first trial. */
    public static List<Conditions> mergeAll(List<Conditions> earlier, List<Conditions> later) {
        return IntStream.range(0, later.size())
                .mapToObj(
                        part -> part < earlier.size() ? earlier.get(part).mergeWith(later.get(part)) : later.get(part))
                .toList();
    }

    public Conditions withNotes(List<String> addedWarnings) {
        return new Conditions(
                columns,
                options,
                facts,
                links,
                cpuOversubscribed,
                Stream.concat(warnings.stream(), addedWarnings.stream()).toList());
    }
}
