package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import perftest.engine.SnapshotSchedule;
import perftest.measure.TimingMode;
import perftest.platform.cpu.CpuList;
import perftest.session.cpu.HostCpus;

class SessionMessageTest {
    private static Stream<Class<?>> listRecords(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(SessionMessageTest::listRecords)
                : Stream.of(type);
    }

    static Stream<ThrowingCallable> invalidMessages() {
        return Stream.of(
                () -> new SessionMessage.TestRequest(Map.of(), 0, -1, "", CpuList.ANY, false, false, false),
                () -> new SessionMessage.PathOffer(0, Map.of()),
                () -> new SessionMessage.PathChoice(List.of()),
                () -> new SessionMessage.Step(List.of(-1L)),
                () -> new SessionMessage.Activity(List.of(), -1),
                () -> new HostCpus(CpuList.ANY, CpuList.ANY, CpuList.ANY, 1, ""),
                () -> new FlowMessage.Measure(0, 1, false),
                () -> new FlowMessage.OpenWindow(0, Long.MAX_VALUE),
                () -> new FlowMessage.Steady(0, -1),
                () -> new FlowMessage.StartSnapshots(0, new SnapshotSchedule(1, TimingMode.WINDOW, 0, 0, 0, 0)));
    }

    @ParameterizedTest
    @MethodSource("invalidMessages")
    void constructorRejectsAnInvalidValue(ThrowingCallable constructor) {
        assertThatThrownBy(constructor).hasMessageMatching(".*=.*");
    }

    /** The codec identifies a record by its simple name. */
    @Test
    void messageNamesAreUnique() {
        assertThat(listRecords(SessionMessage.class).map(Class::getSimpleName)).doesNotHaveDuplicates();
    }

    @Test
    void receivedTextHasNoControlCharacters() throws IOException {
        byte[] bytes = SessionMessage.PROTOCOL.encode(new SessionMessage.Failed("a\033[2J\nb", false, false));

        assertThat(SessionMessage.PROTOCOL.read(new ByteArrayInputStream(bytes)).toString())
                .doesNotContainPattern("\\p{Cc}");
    }
}
