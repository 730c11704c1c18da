package perftest.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.measure.Clock;
import perftest.plan.FlowPlan;
import perftest.plan.TestPlan;
import perftest.spec.Failure;
import perftest.spec.Role;
import perftest.spec.Side;
import perftest.transport.Endpoint;
import perftest.transport.Link;
import perftest.transport.MessageHeader;
import perftest.transport.RingPair;
import perftest.transport.WaitContext;
import perftest.workload.MessageKinds;
import perftest.workload.Specialization;

/** Runs one end's real loop against queued input, on one thread, until the loop would block. */
class SynchronousSendTest {
    private static final Failure WOULD_BLOCK = new Failure("the loop waits for input");

    private static Worker createWorker(FlowPlan flow, Role role, Endpoint endpoint) {
        // A loop checks for an abort only when it finds no input.
        WaitContext waitContext = new WaitContext(true, System::nanoTime);
        waitContext.abort(WOULD_BLOCK);
        return new Worker(
                new Worker.Assignment(
                        flow,
                        role,
                        0,
                        endpoint,
                        Specialization.of(flow, role, endpoint.getRoute()),
                        waitContext,
                        Clock.SYSTEM,
                        null),
                header -> {});
    }

    private static void sendMessage(Link link, int kind, long tag, long body) {
        link.begin(MessageHeader.of(kind, tag, Long.BYTES));
        link.writeLong(body);
        link.flush();
    }

    @ParameterizedTest
    @CsvSource({
        "tag_sync_lat,INITIATOR,1,0,1",
        "tag_sync_lat,INITIATOR,1,1,2",
        "tag_lat,INITIATOR,1,0,2",
        "tag_sync_lat,RESPONDER,2,0,1",
        "tag_sync_lat,RESPONDER,2,1,2",
        "tag_lat,RESPONDER,2,0,2"
    })
    void secondSendWaitsForTheAcknowledgementOfTheFirst(
            String test, Role role, int inputCount, int acknowledgedCount, long expectedSentCount) {
        FlowPlan flow = TestPlan.parse("-x shm -s 8 -t " + test).getPrimaryFlow();
        try (RingPair rings = new RingPair(1 << 16);
                Worker worker = createWorker(flow, role, rings.endpoint(Side.CLIENT));
                Worker peer = createWorker(flow, role.peer(), rings.endpoint(Side.SERVER))) {
            for (int number = 0; number < inputCount; number++) {
                sendMessage(peer.link, MessageKinds.DATA, number, 0);
            }
            if (acknowledgedCount > 0) {
                sendMessage(peer.link, MessageKinds.ACK, 0, acknowledgedCount);
            }

            assertThatThrownBy(() -> worker.loop.run(10)).isSameAs(WOULD_BLOCK);

            assertThat(worker.loop.getReceivedCount()).isEqualTo(inputCount);
            assertThat(worker.loop.getSentCount()).isEqualTo(expectedSentCount);
        }
    }
}
