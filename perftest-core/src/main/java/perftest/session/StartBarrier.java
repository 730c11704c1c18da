package perftest.session;

import java.util.concurrent.CompletableFuture;

/** Starts the measurement windows of several clients' tests together. */
public interface StartBarrier {
    /** Reports that this test is steady. Completes when all are, with the longest requested duration. */
    CompletableFuture<Long> arrive(long requestedDurationNs);
}
