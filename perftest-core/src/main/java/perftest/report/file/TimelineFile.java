package perftest.report.file;

import java.math.BigDecimal;
import perftest.io.TextOutput;
import perftest.measure.DeviceEvent;
import perftest.plan.PlannedTest;
import perftest.result.Result;
import perftest.text.Decimals;

/** {@code --timeline}: a row for each OpenCL device event, written during the test. */
public final class TimelineFile extends LogFile {
    private static final String HEADER = "test,kind,duration_us,start_us,end_us,gap_us,bandwidth_mib_s";
    private static final int CHUNK_CHARS = 64 << 10;

    private final StringBuilder rows = new StringBuilder();
    private String testCell = "";

    public TimelineFile(TextOutput out) {
        super(out, HEADER);
    }

    @Override
    protected boolean hasLines(Result result) {
        return !result.events().isEmpty();
    }

    @Override
    public void testStarted(PlannedTest test) {
        testCell = formatName(test.name());
    }

    @Override
    public void onDeviceEvent(DeviceEvent event) {
        double bandwidth = event.getBandwidthMibS();
        rows.append(String.join(
                        ",",
                        testCell,
                        event.kind(),
                        formatMicros(event.getDurationNs()),
                        formatMicros(event.startNs()),
                        formatMicros(event.endNs()),
                        event.gapNs() == DeviceEvent.NO_GAP ? "" : formatMicros(event.gapNs()),
                        Double.isFinite(bandwidth) ? Decimals.formatFixed(bandwidth, 2) : ""))
                .append('\n');
        if (rows.length() >= CHUNK_CHARS) {
            // This runs on the measuring thread, which must not block.
            offerLines(rows.toString());
            rows.setLength(0);
        }
    }

    private static String formatMicros(long nanos) {
        return BigDecimal.valueOf(nanos, 3).toPlainString();
    }

    @Override
    public void result(Result result) {
        flush();
    }

    @Override
    public void flush() {
        out.write(rows.toString());
        rows.setLength(0);
    }
}
