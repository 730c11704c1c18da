package perftest.measure;

import perftest.text.Units;

/** One command, timed by the device, relative to the start of the test's first event. */
public record DeviceEvent(String kind, long startNs, long endNs, long gapNs, long bytes) {
    /** The gap of the first event, which has no predecessor. */
    public static final long NO_GAP = Long.MIN_VALUE;

    public long getDurationNs() {
        return endNs - startNs;
    }

    /** Returns NaN if {@code bytes} is 0 or the duration is below the timer's resolution. */
    public double getBandwidthMibS() {
        return bytes == 0 || getDurationNs() <= 0 ? Double.NaN : bytes * 1e9 / getDurationNs() / Units.MIB;
    }
}
