package perftest.platform.jvm;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** The loaders whose code has been warmed up with one peer. A different peer's code is still cold. */
public final class WarmedLoaders {
    private final Set<SpecializingLoader> loaders =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private final boolean isAllWarm;

    /** @param isAll whether both ends have already run the upcoming tests with other peers */
    public WarmedLoaders(boolean isAll) {
        this.isAllWarm = isAll;
    }

    public boolean isAllWarm() {
        return isAllWarm;
    }

    public boolean contains(SpecializingLoader loader) {
        return isAllWarm || loaders.contains(loader);
    }

    public void add(SpecializingLoader loader) {
        loaders.add(loader);
    }
}
