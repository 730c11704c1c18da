package perftest.plan;

import perftest.spec.ArrivalProcess;

/**
 * How a paced flow distributes its messages in time, at a given mean rate.
 *
 * @param process the distribution of the gaps between one thread's bursts
 * @param messagesPerBurst how many of one thread's messages are due at the same time
 */
public record Arrivals(ArrivalProcess process, int messagesPerBurst) {
    public static final Arrivals EVEN = new Arrivals(ArrivalProcess.UNIFORM, 1);

    public boolean isEven() {
        return !isPoisson() && messagesPerBurst == 1;
    }

    public boolean isPoisson() {
        return process == ArrivalProcess.POISSON;
    }
}
