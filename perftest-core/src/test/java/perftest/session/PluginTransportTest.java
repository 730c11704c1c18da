package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.plan.TestPlan;
import perftest.result.Result;
import perftest.result.Status;
import perftest.spec.Column;
import perftest.spec.InputException;
import perftest.spec.TestSpec;
import perftest.spi.MessageTransportProvider;
import perftest.text.Units;

/** The context that a plug-in receives, and the isolation of its failures. */
class PluginTransportTest extends Contract {
    @AfterEach
    void resetPlugin() {
        QueuePlugin.onSend = _ -> {};
        QueuePlugin.CONTEXTS.clear();
        QueuePlugin.HANG.release(QueuePlugin.HANG.getQueueLength());
    }

    @ParameterizedTest
    @CsvSource({"-t tag_bw,70", "-t tag_lat,140", "-t am_bw -O 7 --reverse,70", "-t get_bw,70"})
    void eachTestMessageIsOnePluginMessage(String options, int expectedCount) {
        AtomicInteger count = new AtomicInteger();
        QueuePlugin.onSend = length -> count.addAndGet(length == 1001 + MessageTransportProvider.HEADER_BYTES ? 1 : 0);

        assertContract("-x queue -s 1001 " + options);

        assertThat(count).hasValue(expectedCount);
    }

    @Test
    void bothEndsGetTheOptionsAndTheResultSavesThem() {
        int openCount = QueuePlugin.OPEN_COUNT.get();
        Result result = assertContract("-x queue -s 2000 -T 2 --transport-option label=old --transport-option fault="
                + " --transport-option 'label=a=b, c;d'");

        assertThat(QueuePlugin.CONTEXTS)
                .extracting(context -> context.isServer() + "/" + context.linkIndex())
                .containsExactlyInAnyOrder("false/0", "false/1", "true/0", "true/1");
        assertThat(QueuePlugin.CONTEXTS).allSatisfy(context -> {
            assertThat(context.options()).isEqualTo(Map.of("label", "a=b, c;d", "fault", ""));
            assertThat(context.maxMessageBytes()).isEqualTo(2008);
            assertThat(context.peerAddress().isLoopbackAddress()).isTrue();
        });
        assertThat(result.options()).containsEntry("transport-option", "fault=;label=a=b, c;d");
        assertThat(result.columns())
                .containsEntry(Column.TRANSPORT, "queue")
                .doesNotContainKeys(Column.CACHED, Column.IO);
        assertThat(QueuePlugin.OPEN_COUNT).hasValue(openCount);
    }

    @Test
    void serverRefusesOptionsThatLoadCode() {
        for (String name : List.of("plugin", "jvm")) {
            assertThatThrownBy(() -> TestPlan.parseShared(Map.of(name, "-Da=b")))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining(name);
        }
        assertThatThrownBy(() -> TestPlan.parseShared(Map.of("load", "-t tag_bw --plugin a.jar")))
                .hasMessageContaining("--plugin");
        assertThatThrownBy(() -> TestPlan.parseShared(Map.of("transport", QueuePlugin.class.getName())))
                .hasMessageContaining("unknown transport");
    }

    @Test
    void controlMessagesFitTheMinimumSize() {
        assertContract("-x queue --counters -t tag_bw");
    }

    @Test
    void loadInheritsTheOptionsWithTheTransport() {
        String test = "-x queue --transport-option label=a --load ";

        assertThat(parseSpec(test + "'-t tag_bw'").flows().getLast().transportOptions())
                .containsOnlyKeys("label");
        assertThat(parseSpec(test + "'-t tag_bw -x tcp'").flows().getLast().transportOptions())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "-s 1048569,at most 1048568 bytes",
        "-t stream_bw,needs a byte stream",
        "-t connect_lat,needs tcp or uds",
        "--connections 2,needs tcp or uds",
        "--tls,needs tcp or uds",
        "--sndbuf 1M,--sndbuf configures",
        "-d lo,-d configures",
        "-D zcopy,-D selects",
        "--transport-option lable=a,'no --transport-option lable; it has fault, label'",
        "-x tcp --transport-option label=a,transport tcp has no --transport-option label"
    })
    void inapplicableOptionSkipsTheTest(String options, String reason) {
        Result result = builtIn.client.run(TestSpec.parse("-x queue " + options));

        assertThat(result.status()).isEqualTo(Status.SKIPPED);
        assertThat(result.text(Column.REASON)).contains(reason);
    }

    @Test
    void largestMessageIsDelivered() {
        assertContract(
                "-x queue -n 3 -V -s " + (QueuePlugin.MAX_MESSAGE_BYTES - MessageTransportProvider.HEADER_BYTES));
    }

    @ParameterizedTest
    @CsvSource({
        "client:open:exception,failed in open: injected",
        "server:open:error,failed in open: java.lang.NoClassDefFoundError",
        "client:open:hang,did not return from open",
        "server:open:hang,did not return from open",
        "server:open:exchange,called exchange more often",
        "client:send:error,failed in send",
        "server:send:exception,failed in send",
        "client:send:hang,",
        "client:send:drop,has lost a message",
        "server:send:refuse,is stuck",
        "client:flush:exception,failed in flush",
        "client:receive:truncate,invalid message",
        "server:receive:error,failed in receive",
        "server:receive:hang,",
        "client:close:exception,failed in close",
        "server:close:error,failed in close",
        "server:close:hang,did not return from close"
    })
    void faultFailsOnlyItsOwnTest(String fault, String reason) {
        try (Loopback loopback = new Loopback(shmDirectory, Units.SECOND_NS)) {
            Result result =
                    loopback.client.run(TestSpec.parse("-x queue -w 0 -n 70 --transport-option fault=" + fault));

            assertThat(result.status()).isEqualTo(Status.FAILED);
            assertThat(result.text(Column.REASON)).contains("plug-in transport queue", reason == null ? "" : reason);
            Result next = loopback.client.run(TestSpec.parse("-x queue -w 0 -n 70"));
            assertThat(next.status()).as(next.text(Column.REASON)).isEqualTo(Status.OK);
        }
    }
}
