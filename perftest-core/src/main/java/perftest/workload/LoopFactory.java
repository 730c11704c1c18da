package perftest.workload;

import perftest.transport.Medium;

/** Creates a loop and its link from one specialized copy of the measured code. */
public interface LoopFactory {
    /** Takes ownership of {@code medium}, even on failure. */
    Loop create(LoopSetup setup, Medium medium);
}
