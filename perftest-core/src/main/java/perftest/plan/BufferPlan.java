package perftest.plan;

import org.jspecify.annotations.Nullable;
import perftest.spec.DataLayout;
import perftest.spec.MemoryType;
import perftest.spec.SendReceive;
import perftest.text.Units;

/**
 * The memory type and layout of a flow's message buffers, and how they are filled.
 *
 * @param layout the value of {@code -D}; null leaves the choice to the transport
 * @param verifies {@code -V}: every byte is written and checked
 * @param isFresh {@code --fresh}: the send buffer is rewritten before each message
 * @param count {@code -u}: the number of buffers that messages rotate through; 0 if it is not in effect
 */
public record BufferPlan(
        SendReceive<MemoryType> memory,
        @Nullable SendReceive<DataLayout> layout,
        boolean verifies,
        boolean isFresh,
        int count) {
    // UCX's values for -u auto.
    private static final long MIN_AUTO_MESSAGE_BYTES = Units.MIB;
    private static final long AUTO_TOTAL_BYTES = 256 * Units.MIB;

    /** Returns the count that {@code -u auto} selects for buffers of {@code bytes}. */
    static int getAutoCount(long bytes) {
        return bytes < MIN_AUTO_MESSAGE_BYTES ? 1 : (int) Math.ceilDiv(AUTO_TOTAL_BYTES, bytes);
    }

    public boolean rotates() {
        return count > 0;
    }

    public MemoryType getMemory(boolean sending) {
        return sending ? memory.send() : memory.receive();
    }

    public boolean hasPluginMemory() {
        return memory.send().isPlugin() || memory.receive().isPlugin();
    }

    /** Returns the send method that {@code -D} selects, or null. */
    public @Nullable DataLayout sendMethod() {
        return layout == null || layout.send().isShape() ? null : layout.send();
    }

    /** Whether the send or receive buffer is contiguous, whatever segments {@code -s} lists. */
    public boolean isContiguous(boolean sending) {
        return layout != null && (sending ? layout.send() : layout.receive()) == DataLayout.CONTIG;
    }

    /** Whether the send buffer changes between messages. */
    public boolean rewrites() {
        return verifies || isFresh;
    }
}
