package perftest.workload.hot;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.spec.Failure;

/**
 * Generates and verifies payloads. They differ between messages, segments and words, so stale or misplaced bytes fail
 * verification.
 */
public final class PayloadPattern {
    private static final long STEP = 0x9E37_79B9_7F4A_7C15L;

    @SuppressWarnings("ConstantOverflow")
    private static final long STRIDE = 4 * STEP;

    private PayloadPattern() {}

    public static long computeSeed(long number, int segment) {
        long product = (number + 1) * 0xD6E8_FEB8_6659_FD93L + segment * 0xA076_1D64_78BD_642FL;
        // Mix the high bits in: the low bytes of a product have a short period, and a short message has only those.
        product = (product ^ product >>> 32) * STEP;
        return product ^ product >>> 32;
    }

    public static void fill(long seed, @Nullable Object array, long address, long bytes) {
        // The JIT does not vectorize native stores. Four independent sums let the CPU store two words per cycle.
        long word = seed;
        long second = seed + STEP;
        long third = second + STEP;
        long fourth = third + STEP;
        int blocks = (int) (bytes >>> 5);
        for (int i = 0; i < blocks; i++, word += STRIDE, second += STRIDE, third += STRIDE, fourth += STRIDE) {
            putLong(array, address + 32L * i, word);
            putLong(array, address + 32L * i + 8, second);
            putLong(array, address + 32L * i + 16, third);
            putLong(array, address + 32L * i + 24, fourth);
        }
        long done = 32L * blocks;
        for (; done + 8 <= bytes; done += 8, word += STEP) {
            putLong(array, address + done, word);
        }
        for (long i = done; i < bytes; i++, word >>>= 8) {
            UnsafeApi.putByte(array, address + i, (byte) word);
        }
    }

    /** Returns the index of the first byte that differs from the pattern at {@code offset}, or -1 if all match. */
    public static long findMismatch(long seed, long offset, @Nullable Object array, long address, long bytes) {
        long head = Math.min(bytes, -offset & 7);
        long word = seed + ((offset + head) >>> 3) * STEP;
        int words = (int) ((bytes - head) >>> 3);
        long differences = 0;
        for (int i = 0; i < words; i++, word += STEP) {
            differences |= getLong(array, address + head + 8L * i) ^ word;
        }
        long mismatchIndex = scan(seed, offset, array, address, 0, head);
        return mismatchIndex >= 0
                ? mismatchIndex
                : scan(seed, offset, array, address, differences == 0 ? head + 8L * words : head, bytes);
    }

    /** Returns the value of every byte of a message generated in place. It is never 0, since some CPUs elide zero stores. */
    static byte getFillByte(long number) {
        return (byte) (number % 255 + 1);
    }

    /** Returns the index of the first byte that differs from {@link #getFillByte}, or -1 if all match. */
    static long findFillMismatch(long number, @Nullable Object array, long address, long bytes) {
        byte value = getFillByte(number);
        for (long i = 0; i < bytes; i++) {
            if (UnsafeApi.getByte(array, address + i) != value) {
                return i;
            }
        }
        return -1;
    }

    public static Failure newCorruptionFailure(long number, long byteOffset) {
        return new Failure("message " + (number + 1) + " is corrupt at byte " + byteOffset);
    }

    private static long scan(long seed, long offset, @Nullable Object array, long address, long from, long to) {
        for (long i = from; i < to; i++) {
            long byteOffset = offset + i;
            if (UnsafeApi.getByte(array, address + i)
                    != (byte) ((seed + (byteOffset >>> 3) * STEP) >>> (8 * (byteOffset & 7)))) {
                return i;
            }
        }
        return -1;
    }

    // The JIT adds barriers to an access that may be on or off the heap, so each case has its own call.
    private static void putLong(@Nullable Object array, long address, long value) {
        if (array == null) {
            UnsafeApi.putLong(address, value);
        } else {
            UnsafeApi.putLong(array, address, value);
        }
    }

    private static long getLong(@Nullable Object array, long address) {
        return array == null ? UnsafeApi.getLong(address) : UnsafeApi.getLong(array, address);
    }
}
