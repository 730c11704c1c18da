package perftest.engine;

import perftest.text.Units;

/** The stop rule of warm-up: the code has been called often enough, and the compilers have since been idle. */
final class WarmUpPolicy {
    private static final long TIMEOUT_NS = 3 * Units.SECOND_NS;

    /** The JDK's sockets and TLS run through much code that has the JIT's usual thresholds. */
    private static final long LIBRARY_TIMEOUT_NS = 15 * Units.SECOND_NS;

    private static final long LIBRARY_ITERATIONS = 16_000;

    /** Handshakes would take minutes to make so many calls, but their arithmetic is compiled long before. */
    private static final long LIBRARY_CALLS_TIMEOUT_NS = 3 * Units.SECOND_NS;

    private static final long WARM_TIMEOUT_NS = 100 * Units.MILLISECOND_NS;

    /** Enough calls for every method on the path to pass the JIT's thresholds, as the launcher scales them. */
    private static final int MIN_BURSTS = 600;

    /** An iteration this slow spends its time in the kernel, in copying or on the network, compiled or not. */
    private static final long SLOW_ITERATION_NS = Units.MILLISECOND_NS;

    private static final int MIN_SLOW_ROUNDS = 4;
    private static final int MIN_IDLE_ROUNDS = 4;

    /** The longer the compilers have run, the more late compilations follow, so the longer they must be idle. */
    private static final double IDLE_FRACTION = 0.1;

    private final boolean wasWarm;
    private final boolean runsLibraries;
    private long iterations;
    private long elapsedNs;
    private long idleSinceNs;
    private long burstCount;
    private int slowRoundCount;
    private int idleRoundCount;
    private boolean lastRoundCompiled;

    /** @param wasWarm whether an earlier test has had the same code compiled */
    WarmUpPolicy(boolean wasWarm, boolean runsLibraries) {
        this.runsLibraries = runsLibraries;
        this.wasWarm = wasWarm;
    }

    void addRound(long sinceStartNs, long roundBursts, long roundIterations, long iterationNs, boolean compiling) {
        // Code that runs once per round or burst reaches its thresholds occasionally, independently of the measured
        // code.
        boolean isIsolatedCompilation = compiling && !lastRoundCompiled && !runsLibraries;
        idleRoundCount =
                isIsolatedCompilation ? idleRoundCount : hasEnoughCalls() && !compiling ? idleRoundCount + 1 : 0;
        lastRoundCompiled = compiling;
        idleSinceNs = idleRoundCount == 0 ? sinceStartNs : idleSinceNs;
        slowRoundCount = iterationNs >= SLOW_ITERATION_NS && !compiling ? slowRoundCount + 1 : 0;
        burstCount += roundBursts;
        iterations += roundIterations;
        elapsedNs = sinceStartNs;
    }

    /** Whether more calls would no longer help the JIT. */
    boolean hasEnoughCalls() {
        if (runsLibraries && !wasWarm) {
            return iterations >= LIBRARY_ITERATIONS || elapsedNs >= LIBRARY_CALLS_TIMEOUT_NS;
        }
        return wasWarm || burstCount >= MIN_BURSTS || slowRoundCount >= MIN_SLOW_ROUNDS;
    }

    boolean isReady() {
        boolean isIdle = !lastRoundCompiled
                && idleRoundCount >= (wasWarm ? 1 : MIN_IDLE_ROUNDS)
                && elapsedNs - idleSinceNs >= idleSinceNs * IDLE_FRACTION;
        return isIdle || elapsedNs >= (wasWarm ? WARM_TIMEOUT_NS : runsLibraries ? LIBRARY_TIMEOUT_NS : TIMEOUT_NS);
    }
}
