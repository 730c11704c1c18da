package perftest.plan;

/**
 * How a flow's messages are matched, received and acknowledged.
 *
 * @param headerBytes the header size of an active message, inside the payload or in addition to it
 * @param maxUnacknowledged the maximum number of unacknowledged messages; 0 if no acknowledgements are sent
 * @param probesFirst {@code -U}
 * @param matchesAnyTag {@code -C}
 * @param readsInPlace {@code -r recv_data}
 */
public record MessageSemantics(
        long headerBytes, int maxUnacknowledged, boolean probesFirst, boolean matchesAnyTag, boolean readsInPlace) {}
