package perftest.spec;

/** The distribution of the gaps in a paced schedule. */
public enum ArrivalProcess {
    /** Equal gaps. */
    UNIFORM,
    /** Independent, exponentially distributed gaps. */
    POISSON
}
