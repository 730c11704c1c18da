package perftest.spec;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import perftest.text.Text;
import perftest.text.Units;

/**
 * The value of {@code --size-mix}. Its sizes ascend and its weights have no common factor, so that mixes with the same
 * proportions are equal.
 */
public record SizeMix(List<Entry> entries) {
    /** An entry's index fits in a signed byte. */
    public static final int MAX_ENTRIES = 128;

    public static final int MAX_BLOCK_LENGTH = 100_000;

    /** The length of a cycle, if memory does not limit it. Branch predictors learn sequences of several thousand. */
    public static final int CYCLE_LENGTH = 1 << 16;

    public record Entry(long size, int weight) {}

    public static SizeMix parse(String text) {
        String[] items = text.split(",", MAX_ENTRIES + 1);
        if (items.length > MAX_ENTRIES) {
            throw new InputException("a mix has at most " + MAX_ENTRIES + " sizes");
        }
        SortedMap<Long, Integer> weights = new TreeMap<>();
        for (String item : items) {
            String[] fields = item.split(":", -1);
            if (fields.length != 2) {
                throw new InputException(Text.quote(item) + " is not SIZE:WEIGHT; a mix looks like 64:70,1K:25,64K:5");
            }
            long size = OptionValues.parseSize(fields[0].strip(), 0, Segments.MAX_MESSAGE_BYTES);
            if (weights.put(size, parseWeight(fields[1].strip(), size)) != null) {
                throw new InputException("the size " + size + " is listed twice");
            }
        }
        SizeMix mix = of(weights);
        if (mix.entries.stream().mapToLong(Entry::weight).sum() > MAX_BLOCK_LENGTH) {
            throw new InputException("the weights add up to more than " + MAX_BLOCK_LENGTH + "; round them");
        }
        return mix;
    }

    private static int parseWeight(String text, long size) {
        try {
            return Units.parseCount(text, 1, Integer.MAX_VALUE);
        } catch (InputException e) {
            throw e.at("the weight of size " + size);
        }
    }

    private static SizeMix of(SortedMap<Long, Integer> weights) {
        int divisor = weights.values().stream()
                .map(weight -> BigInteger.valueOf(weight))
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .intValueExact();
        return new SizeMix(weights.entrySet().stream()
                .map(entry -> new Entry(entry.getKey(), entry.getValue() / divisor))
                .toList());
    }

    /** Returns the mix in which every size above {@code maxSize} is replaced by it. */
    public SizeMix withMaxSize(long maxSize) {
        SortedMap<Long, Integer> weights = new TreeMap<>();
        entries.forEach(entry -> weights.merge(Math.min(maxSize, entry.size), entry.weight, Integer::sum));
        return of(weights);
    }

    public long getMinSize() {
        return entries.getFirst().size;
    }

    public long getMaxSize() {
        return entries.getLast().size;
    }

    public double getMeanSize() {
        return (double) getBlockBytes() / getBlockLength();
    }

    /** Returns the length of a block: the fewest messages that have the exact proportions. */
    public int getBlockLength() {
        return entries.stream().mapToInt(Entry::weight).sum();
    }

    public long getBlockBytes() {
        return entries.stream().mapToLong(entry -> entry.size * entry.weight).sum();
    }

    /**
     * Returns the entry index of each message in {@code blockCount} blocks, which are shuffled separately. The order is
     * part of the protocol: both ends compute it, and the algorithm of {@link Random} is specified.
     */
    public byte[] drawOrder(int blockCount, long seed) {
        // Adjacent seeds would give correlated first values.
        Random random = new Random((seed + 1) * 0x9E37_79B9_7F4A_7C15L);
        byte[] order = new byte[blockCount * getBlockLength()];
        for (int length = 0; length < order.length; ) {
            int blockStart = length;
            for (int index = 0; index < entries.size(); index++) {
                for (int remaining = entries.get(index).weight; remaining > 0; remaining--, length++) {
                    // The inside-out form of the Fisher-Yates shuffle.
                    int other = blockStart + random.nextInt(length - blockStart + 1);
                    order[length] = order[other];
                    order[other] = (byte) index;
                }
            }
        }
        return order;
    }

    @Override
    public String toString() {
        return entries.stream().map(entry -> entry.size + ":" + entry.weight).collect(Collectors.joining(","));
    }
}
