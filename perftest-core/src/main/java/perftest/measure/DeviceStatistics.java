package perftest.measure;

import java.util.List;

/** The device-specific statistics of one of the three parts of the device copy test. */
public record DeviceStatistics(
        String part,
        long bytesPerIteration,
        Moments bandwidthMibS,
        Moments gapUs,
        long elapsedNs,
        List<DeviceEvent> firstEvents) {
    DeviceStatistics plus(DeviceStatistics other) {
        return new DeviceStatistics(
                part,
                bytesPerIteration,
                bandwidthMibS.plus(other.bandwidthMibS),
                gapUs.plus(other.gapUs),
                elapsedNs + other.elapsedNs,
                firstEvents);
    }
}
