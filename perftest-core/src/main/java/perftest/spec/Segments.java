package perftest.spec;

import java.util.StringJoiner;
import perftest.text.Text;
import perftest.text.Units;

/** The lengths of the segments that one message is gathered from. */
public final class Segments {
    public static final long MAX_MESSAGE_BYTES = 2 * Units.GIB;
    public static final int MAX_COUNT = 4096;

    private final long[] lengths;
    private final int repeats;
    private final long total;

    private Segments(long[] lengths, int repeats) {
        this.lengths = lengths;
        this.repeats = repeats;
        long sum = 0;
        for (long length : lengths) {
            sum += Math.min(length, MAX_MESSAGE_BYTES + 1);
        }
        this.total = sum * repeats;
    }

    public static Segments of(long length) {
        return new Segments(new long[] {length}, 1);
    }

    public static Segments parse(String text) {
        int colon = text.indexOf(':');
        String[] sizes = (colon < 0 ? text : text.substring(0, colon)).split(",", MAX_COUNT + 1);
        if (sizes.length > MAX_COUNT || (colon >= 0 && sizes.length > 1)) {
            throw new InputException(
                    "expected SIZE, SIZE,SIZE,... or SIZE:COUNT, with at most " + MAX_COUNT + " segments");
        }
        long[] lengths = new long[sizes.length];
        for (int i = 0; i < sizes.length; i++) {
            lengths[i] = Units.parseSize(sizes[i]);
        }
        Segments segments =
                new Segments(lengths, colon < 0 ? 1 : Units.parseCount(text.substring(colon + 1), 1, MAX_COUNT));
        if (segments.total > MAX_MESSAGE_BYTES) {
            throw new InputException(Text.quote(text) + " exceeds the largest message size, 2 GiB");
        }
        return segments;
    }

    public int count() {
        return lengths.length * repeats;
    }

    public long getLength(int index) {
        return lengths[index % lengths.length];
    }

    public long getMaxLength() {
        long maxLength = 0;
        for (long length : lengths) {
            maxLength = Math.max(maxLength, length);
        }
        return maxLength;
    }

    public long getTotalBytes() {
        return total;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",", "", repeats > 1 ? ":" + repeats : "");
        for (long length : lengths) {
            text.add(Long.toString(length));
        }
        return text.toString();
    }
}
