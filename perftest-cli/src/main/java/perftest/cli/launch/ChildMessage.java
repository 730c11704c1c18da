package perftest.cli.launch;

import java.util.List;
import java.util.function.UnaryOperator;
import perftest.analysis.Conditions;
import perftest.control.Channel;
import perftest.control.Protocol;
import perftest.measure.Measurement;
import perftest.measure.TrialSamples;
import perftest.result.IntervalReport;

/** A message between a child server or a child trial and its parent. */
sealed interface ChildMessage {
    Protocol<ChildMessage> PROTOCOL = new Protocol<>(ChildMessage.class, 1 << 30, UnaryOperator.identity());

    record ServerListening(int port) implements ChildMessage {}

    record TrialStarted() implements ChildMessage {}

    record IntervalEnded(IntervalReport interval) implements ChildMessage, Channel.Notification {}

    /** The child waits for {@link SamplesSaved} before it sends more. */
    record SamplesLogged(TrialSamples samples) implements ChildMessage {}

    record SamplesSaved() implements ChildMessage {}

    record TrialMeasured(List<Measurement> parts, List<Conditions> conditions, String route) implements ChildMessage {}

    record TrialFailed(String reason, boolean skipped) implements ChildMessage {}
}
