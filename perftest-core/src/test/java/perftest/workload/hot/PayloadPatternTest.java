package perftest.workload.hot;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.agrona.BufferUtil;

class PayloadPatternTest {
    @Property(seed = "9")
    void findsCorruptByteFromAnyOffset(
            @ForAll @IntRange(min = 1, max = 100) int length,
            @ForAll @IntRange(max = 99) int offsetSeed,
            @ForAll @IntRange(max = 99) int corruptionSeed) {
        byte[] bytes = new byte[length];
        long seed = PayloadPattern.computeSeed(length, 0);
        int offset = offsetSeed % length;
        int corruptIndex = corruptionSeed % (length - offset);
        long address = BufferUtil.ARRAY_BASE_OFFSET + offset;
        PayloadPattern.fill(seed, bytes, BufferUtil.ARRAY_BASE_OFFSET, length);
        assertThat(PayloadPattern.findMismatch(seed, offset, bytes, address, length - offset))
                .isEqualTo(-1);

        bytes[offset + corruptIndex] ^= 4;

        assertThat(PayloadPattern.findMismatch(seed, offset, bytes, address, length - offset))
                .isEqualTo(corruptIndex);
    }

    @Property(seed = "10")
    void fillByteDetectsStaleMessageAndCorruptByte(
            @ForAll @IntRange(max = 1000) int number, @ForAll @IntRange(max = 99) int corruptIndex) {
        byte[] bytes = new byte[100];
        Arrays.fill(bytes, PayloadPattern.getFillByte(number));

        assertThat(bytes).doesNotContain(0);
        assertThat(PayloadPattern.findFillMismatch(number, bytes, BufferUtil.ARRAY_BASE_OFFSET, 100))
                .isEqualTo(-1);
        assertThat(PayloadPattern.findFillMismatch(number + 1L, bytes, BufferUtil.ARRAY_BASE_OFFSET, 100))
                .isZero();
        bytes[corruptIndex] ^= 4;
        assertThat(PayloadPattern.findFillMismatch(number, bytes, BufferUtil.ARRAY_BASE_OFFSET, 100))
                .isEqualTo(corruptIndex);
    }
}
