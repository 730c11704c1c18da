package perftest.measure;

import perftest.spec.Side;
import perftest.text.Names;

/** A property of one end that analysis or a report reads. Transports may report further properties by name. */
public enum Fact {
    ADDRESS,
    /** The TCP congestion control algorithm. */
    CONGESTION,
    /** The kernel driver of the interface that carried the data. */
    INTERFACE_DRIVER,
    INTERFACE_NUMA_NODE,
    INTERFACE_SPEED_MBIT_S,
    /** Why Netty's native library did not load, on an end that fell back to NIO. */
    IO_FALLBACK,
    /** The largest {@code --rcvbuf} that the end can set, in bytes. */
    MAX_RCVBUF,
    /** The largest {@code --sndbuf} that the end can set, in bytes. */
    MAX_SNDBUF,
    /** The CPU list, or {@code no}. */
    PINNED,
    /** Present only if the CPUs were chosen automatically. */
    PINNED_BY,
    /** The last error that a datagram socket ignored. */
    SOCKET_ERROR;

    /** Returns the key in one end's report. */
    public String getKey() {
        return Names.of(this);
    }

    /** Returns the key in a result, which holds the facts of both ends. */
    public String getKey(Side side) {
        return Names.of(side) + "_" + getKey();
    }
}
