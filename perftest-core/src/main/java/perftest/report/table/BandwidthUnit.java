package perftest.report.table;

import perftest.spec.Column;
import perftest.text.Bitrates;
import perftest.text.Units;

/** The values of {@code --units}. */
public enum BandwidthUnit {
    BYTES,
    BITS;

    private static final double MBIT_PER_MIB = Units.MIB * Byte.SIZE / 1e6;

    /** Converts MiB/s to this unit: MiB/s or Mbit/s. */
    public double convert(double mibS) {
        return this == BITS ? mibS * MBIT_PER_MIB : mibS;
    }

    /** Formats a bandwidth given in Mbit/s, with a suitable unit prefix. */
    public String format(double mbitS) {
        return this == BITS ? Bitrates.format(mbitS * 1e6) : Units.formatSize(mbitS * 1e6 / Byte.SIZE) + "/s";
    }

    /** Returns a column's value, which is converted only if it is in MiB/s. */
    public double convert(Column column, double value) {
        return column == Column.BANDWIDTH_MIB_S ? convert(value) : value;
    }

    public String getSymbol(Column column) {
        return (this == BITS && column == Column.BANDWIDTH_MIB_S ? Column.BANDWIDTH_MBIT_S : column).unit();
    }
}
