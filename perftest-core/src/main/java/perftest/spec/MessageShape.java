package perftest.spec;

/**
 * The layout of one message in its buffer.
 *
 * @param stride the distance in bytes between the starts of the segments, or 0 when they are packed
 * @param extraHeader the header bytes that are sent in addition to the payload
 */
public record MessageShape(Segments segments, long stride, long extraHeader) {
    /** Returns the payload size in bytes. */
    public long size() {
        return segments.getTotalBytes();
    }

    /** Returns the size of the message body: the payload and {@code extraHeader}. */
    public long messageBytes() {
        return size() + extraHeader;
    }

    /** Returns the buffer size, including the gaps between segments. */
    public long bufferBytes() {
        int last = segments.count() - 1;
        return extraHeader + (stride == 0 ? size() : stride * last + segments.getLength(last));
    }
}
