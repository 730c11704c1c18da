package perftest.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static perftest.control.ChannelTest.PROTOCOL;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.engine.SampleReport;
import perftest.measure.Metric;
import perftest.measure.Samples;
import perftest.measure.Throughput;
import perftest.text.Text;

class ProtocolTest {
    private static Object read(byte[] bytes) throws IOException {
        return PROTOCOL.read(new ByteArrayInputStream(bytes));
    }

    @Property(seed = "6", tries = 3000)
    void corruptMessageIsRejectedOrPrintable(@ForAll @IntRange(max = 25) int index, @ForAll byte value) {
        byte[] bytes = PROTOCOL.encode(new ChannelTest.Request("abcdef"));
        bytes[index % bytes.length] = value;
        try {
            assertThat(read(bytes).toString()).doesNotContainPattern("\\p{Cc}");
        } catch (IOException e) {
            assertThat(e).isInstanceOfAny(ProtocolException.class, EOFException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, (128 << 10) + 1, Integer.MAX_VALUE})
    void invalidLengthIsRejectedBeforeTheBodyIsRead(int length) {
        assertThatThrownBy(() -> read(ByteBuffer.allocate(4).putInt(length).array()))
                .isInstanceOf(ProtocolException.class);
    }

    @Test
    void recordOutsideTheSealedInterfaceIsRejected() {
        byte[] bytes = new Protocol<>(Sample.class, 100, Text::toPrintable).encode(new ControlMessage.Heartbeat());
        bytes[Integer.BYTES] = 0;

        assertThatThrownBy(() -> read(bytes))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("unknown type");
    }

    @Test
    void oversizedMessageIsNotSent() {
        assertThatThrownBy(() -> PROTOCOL.encode(new ChannelTest.Request("x".repeat(128 << 10))))
                .hasMessageContaining("too long to send");
    }

    @Test
    void preambleIsValidOnlyForItsSessionAndTest() {
        SessionId session = SessionId.generate();
        byte[] preamble = Preamble.encodeData(session, 3, 7).array();

        assertThat(Preamble.parseLinkIndex(preamble, SessionId.parse(session.toString()), 3))
                .isEqualTo(7);
        assertThat(Preamble.parseLinkIndex(preamble, session, 4)).isEqualTo(-1);
        assertThat(Preamble.parseLinkIndex(preamble, SessionId.generate(), 3)).isEqualTo(-1);
        assertThat(Preamble.isControl(preamble)).isFalse();
    }

    @Test
    void proofIsValidOnlyForItsTokenAndChallenge() {
        String proof = AuthToken.computeProof("secret", "one");

        assertThat(AuthToken.isValidProof("secret", "one", proof)).isTrue();
        assertThat(AuthToken.isValidProof("secret", "two", proof)).isFalse();
        assertThat(AuthToken.isValidProof("Secret", "one", proof)).isFalse();
    }

    record Sample(
            String text,
            long count,
            double mean,
            boolean flag,
            Optional<Throughput> throughput,
            Map<Metric, Long> values,
            List<String> names) {}

    @Property(seed = "10", tries = 200)
    void recordsRoundTrip(
            @ForAll long count,
            @ForAll double mean,
            @ForAll boolean flag,
            @ForAll Map<Metric, Long> values,
            @ForAll int number) {
        Sample sample = new Sample(
                "gr\u00fc\u00df",
                count,
                mean,
                flag,
                flag ? Optional.of(new Throughput(1, count, mean)) : Optional.empty(),
                values,
                List.of(number + "", ""));

        assertThat(RecordCodec.decode(Sample.class, new ByteArrayInputStream(RecordCodec.encode(sample))))
                .isEqualTo(sample);
    }

    @Property(seed = "11", tries = 2000)
    void corruptReportIsRejectedOrValid(
            @ForAll @IntRange(max = 200) int index, @ForAll byte value, @ForAll boolean isTruncated) {
        Histogram histogram = new Histogram(Samples.SIGNIFICANT_DIGITS);
        histogram.recordValue(1234);
        byte[] bytes = RecordCodec.encode(new SampleReport(0, new Samples.Part(histogram, 1234, 1).toSparse()));
        bytes[index % bytes.length] = value;

        try {
            assertThat(RecordCodec.decode(
                                    SampleReport.class,
                                    new ByteArrayInputStream(
                                            bytes, 0, isTruncated ? index % bytes.length : bytes.length))
                            .samples()
                            .histogram()
                            .getTotalCount())
                    .isOne();
            assertThat(isTruncated).isFalse();
        } catch (PeerLostException e) {
            assertThat(e).hasMessageContaining("invalid SampleReport");
        }
    }
}
