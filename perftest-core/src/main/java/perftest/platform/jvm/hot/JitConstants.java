package perftest.platform.jvm.hot;

import perftest.platform.jvm.JitFlag;
import perftest.platform.jvm.SpecializingLoader;

/** The flags of the {@link SpecializingLoader} that loaded this copy. The JIT folds them and removes the unused steps. */
public final class JitConstants {
    public static final boolean RESPONDER = has(JitFlag.RESPONDER);
    public static final boolean LOSSY = has(JitFlag.LOSSY);
    public static final boolean SLEEPS = has(JitFlag.SLEEPS);
    public static final boolean VERIFIES = has(JitFlag.VERIFIES);
    public static final boolean REWRITES = has(JitFlag.REWRITES);
    public static final boolean ZERO_COPY = has(JitFlag.ZERO_COPY);
    public static final boolean GENERATES = has(JitFlag.GENERATES);
    public static final boolean ROTATES = has(JitFlag.ROTATES);
    public static final boolean MULTI_BUFFER = has(JitFlag.MULTI_BUFFER);
    public static final boolean MIXED = has(JitFlag.MIXED);
    public static final boolean FRAMES = has(JitFlag.FRAMES);
    public static final boolean POSTS = has(JitFlag.POSTS);
    public static final boolean SEGMENTED = has(JitFlag.SEGMENTED);
    public static final boolean HEAP = has(JitFlag.HEAP);
    public static final boolean STAGES = has(JitFlag.STAGES);
    public static final boolean UNEXPECTED = has(JitFlag.UNEXPECTED);
    public static final boolean IN_PLACE = has(JitFlag.IN_PLACE);
    public static final boolean ACKNOWLEDGED = has(JitFlag.ACKNOWLEDGED);
    public static final boolean HAS_REPLIES = has(JitFlag.HAS_REPLIES);
    public static final boolean TIMESTAMPED = has(JitFlag.TIMESTAMPED);
    public static final boolean TIMES_WAITS = has(JitFlag.TIMES_WAITS);
    public static final boolean GROUPS_WINDOWS = has(JitFlag.GROUPS_WINDOWS);
    public static final boolean SMALL = has(JitFlag.SMALL);
    public static final boolean STREAMED = has(JitFlag.STREAMED);
    public static final boolean BULK = has(JitFlag.BULK);

    private JitConstants() {}

    private static boolean has(JitFlag flag) {
        return ((SpecializingLoader) JitConstants.class.getClassLoader()).hasFlag(flag);
    }
}
