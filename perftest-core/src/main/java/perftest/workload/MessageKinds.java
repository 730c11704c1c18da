package perftest.workload;

/** The message types on a link. Those after {@link #ACK} are control messages, which are ordered with the data. */
public final class MessageKinds {
    public static final int DATA = 1;
    /** Carries the number of messages that the receiver has matched. */
    public static final int ACK = 2;
    /** Queries the received count, and carries the sent count. */
    public static final int SYNC = 3;
    /** The reply to {@link #SYNC}: a timestamp and the received, reordered and duplicate counts, and the bytes of a size mix. */
    public static final int CONFIRM = 4;
    /** Like {@link #SYNC}, but also queries the responder's counters. Starts a round, which {@link #CLOSE} ends. */
    public static final int OPEN = 5;

    public static final int CLOSE = 6;
    public static final int COUNTERS = 7;
    public static final int STOP = 8;

    /** Like {@link #OPEN}, for a measured round. */
    public static final int OPEN_TRIAL = 9;

    /** The number of 64-bit words at the start of every reply. */
    public static final int COUNT_WORDS = 5;

    private MessageKinds() {}
}
