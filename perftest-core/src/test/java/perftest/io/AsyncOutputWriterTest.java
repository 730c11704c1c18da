package perftest.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import perftest.text.Units;

class AsyncOutputWriterTest {
    private final CountDownLatch readerResumed = new CountDownLatch(1);
    private final AtomicBoolean stopRequested = new AtomicBoolean();
    private final AtomicLong nowNs = new AtomicLong();
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();
    private final TextOutput out = TextOutput.of(
            "the pipe",
            new AsyncOutputWriter(
                    new FilterOutputStream(written) {
                        @Override
                        public void write(byte[] bytes) throws IOException {
                            assertThatCode(readerResumed::await).doesNotThrowAnyException();
                            written.write(bytes);
                        }
                    },
                    stopRequested::get,
                    () -> nowNs.addAndGet(2 * Units.SECOND_NS)));

    @Test
    void stalledReaderDropsProgressRowsButNoResult() {
        for (int row = 0; row < 10_000; row++) {
            out.offer("x".repeat(99) + "\n");
        }
        out.write("result\n");
        readerResumed.countDown();
        out.flush();

        assertThat(written.size()).isBetween(1000, 70_000);
        assertThat(written.toString(UTF_8)).endsWith("\nresult\n").hasLineCount(10_001 - (int) out.getDroppedCount());
    }

    @Test
    void stopRequestEndsTheWaitOnAFullBacklog() {
        stopRequested.set(true);
        out.write("x".repeat(AsyncOutputWriter.MAX_BACKLOG_BYTES));

        assertThatThrownBy(() -> out.write("more")).hasMessage("cannot write the pipe: the reader has stalled");
        readerResumed.countDown();
    }
}
