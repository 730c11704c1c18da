package perftest.spec;

import java.util.Locale;
import java.util.regex.Pattern;

/** A value of {@code -m}: where a message buffer is allocated. The planner checks that a provider has this name. */
public record MemoryType(String name) {
    public static final MemoryType HOST = new MemoryType("host");
    public static final MemoryType HEAP = new MemoryType("heap");
    /** Host memory of an OpenCL driver, for the copy test. */
    public static final MemoryType PINNED = new MemoryType("pinned");

    /** A vendor, any allocator variant and an optional device index, as in {@code cuda-async:1}. */
    private static final Pattern GPU_TYPE = Pattern.compile("(?i)(cuda|rocm|ze|gaudi|rdma)(-[a-z-]+)?(:\\d+)?");

    /** Returns whether {@code text} is one of UCX's accelerator memory types. */
    public static boolean isGpuType(String text) {
        return GPU_TYPE.matcher(text).matches();
    }

    static MemoryType parse(String text) {
        return new MemoryType(text.toLowerCase(Locale.ROOT));
    }

    public boolean isHost() {
        return equals(HOST);
    }

    public boolean isPlugin() {
        return !isHost() && !equals(HEAP) && !equals(PINNED);
    }
}
