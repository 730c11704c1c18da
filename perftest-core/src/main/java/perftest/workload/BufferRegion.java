package perftest.workload;

import org.jspecify.annotations.Nullable;

/**
 * The location of a message buffer: an offset in {@code array}, or a native address if {@code array} is null.
 *
 * @param allocation null if the transport owns the memory
 */
public record BufferRegion(
        @Nullable Object array, long address, @Nullable Allocation allocation) {
    public static final BufferRegion NONE = new BufferRegion(null, 0, null);
}
