package perftest.result;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The metadata that all tests of a run share.
 *
 * @param server empty unless one server took part
 * @param hosts in a cluster run, by rank: each host's name, and its description if it started
 */
public record RunInfo(
        List<String> command,
        Instant started,
        List<String> levels,
        Map<String, String> client,
        Map<String, String> server,
        List<Map<String, String>> hosts) {}
