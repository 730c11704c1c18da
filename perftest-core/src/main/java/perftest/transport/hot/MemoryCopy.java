package perftest.transport.hot;

import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import perftest.platform.jvm.JitFlag;
import perftest.platform.jvm.hot.JitConstants;
import perftest.platform.linux.LibcMemory;
import perftest.text.Units;

/** Copies between arrays and native memory. If an array is null, its offset is an address. */
public final class MemoryCopy {
    /** Limits the time to a safepoint, which cannot occur within a copy and would block the heartbeat thread. */
    private static final long MAX_COPY_BYTES = 16 * Units.MIB;

    private MemoryCopy() {}

    @SuppressWarnings("ReferenceEquality")
    public static void copy(@Nullable Object fromArray, long from, @Nullable Object toArray, long to, long length) {
        if (JitConstants.POSTS && from == to && fromArray == toArray) {
            return;
        }
        if (JitConstants.SMALL && length <= JitFlag.SMALL_BYTES && fromArray == null && toArray == null) {
            copySmall(from, to, length);
        } else if (JitConstants.BULK
                && length >= JitFlag.BULK_BYTES
                && length <= MAX_COPY_BYTES
                && fromArray == null
                && toArray == null) {
            LibcMemory.memcpy(to, from, length);
        } else if (!JitConstants.SMALL && length <= MAX_COPY_BYTES) {
            UnsafeApi.copyMemory(fromArray, from, toArray, to, length);
        } else {
            copyInChunks(fromArray, from, toArray, to, length);
        }
    }

    /** Copies into a link's buffer, which may be in another CPU's cache. */
    static void copyIn(@Nullable Object array, long from, long to, long length) {
        if (JitConstants.STREAMED && length >= JitFlag.STREAMED_BYTES && array == null) {
            LibcMemory.memcpy(to, from, length);
        } else {
            copy(array, from, null, to, length);
        }
    }

    static void set(long to, byte value, long length) {
        if (JitConstants.BULK) {
            LibcMemory.memset(to, value, length);
        } else {
            UnsafeApi.setMemory(to, length, value);
        }
    }

    private static void copyInChunks(
            @Nullable Object fromArray, long from, @Nullable Object toArray, long to, long length) {
        for (long offset = 0; offset < length; offset += MAX_COPY_BYTES) {
            UnsafeApi.copyMemory(
                    fromArray, from + offset, toArray, to + offset, Math.min(MAX_COPY_BYTES, length - offset));
        }
    }

    /** A few overlapping moves are faster than a call to the JVM's copy stub. */
    private static void copySmall(long from, long to, long length) {
        if (length > 16) {
            copyInPairs(from, to, length);
        } else if (length >= 8) {
            moveLong(from, to, 0);
            moveLong(from, to, length - 8);
        } else if (length >= 4) {
            UnsafeApi.putInt(to, UnsafeApi.getInt(from));
            UnsafeApi.putInt(to + length - 4, UnsafeApi.getInt(from + length - 4));
        } else if (length > 0) {
            UnsafeApi.putByte(to, UnsafeApi.getByte(from));
            UnsafeApi.putByte(to + (length >> 1), UnsafeApi.getByte(from + (length >> 1)));
            UnsafeApi.putByte(to + length - 1, UnsafeApi.getByte(from + length - 1));
        }
    }

    /** Unrolled, since a loop with so few iterations is slower. */
    private static void copyInPairs(long from, long to, long length) {
        moveTwoLongs(from, to, 0);
        if (length > 32) {
            moveTwoLongs(from, to, 16);
        }
        if (length > 48) {
            moveTwoLongs(from, to, 32);
        }
        if (length > 64) {
            moveTwoLongs(from, to, 48);
        }
        if (length > 80) {
            moveTwoLongs(from, to, 64);
        }
        if (length > 96) {
            moveTwoLongs(from, to, 80);
        }
        if (length > 112) {
            moveTwoLongs(from, to, 96);
        }
        moveTwoLongs(from, to, length - 16);
    }

    private static void moveTwoLongs(long from, long to, long offset) {
        moveLong(from, to, offset);
        moveLong(from, to, offset + 8);
    }

    private static void moveLong(long from, long to, long offset) {
        UnsafeApi.putLong(to + offset, UnsafeApi.getLong(from + offset));
    }
}
