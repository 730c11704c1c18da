package perftest.cluster;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import perftest.analysis.PairMatrix;
import perftest.control.Channel.Notification;
import perftest.control.Protocol;
import perftest.platform.cpu.CpuList;
import perftest.spec.Options;
import perftest.text.Text;

/** A message between the coordinator and an agent, or between ranks. {@code server} is the rank of a pair's server. */
public sealed interface ClusterMessage {
    /** Has no text filter, because test names and results must arrive unchanged. */
    Protocol<ClusterMessage> PROTOCOL = new Protocol<>(ClusterMessage.class, 64 << 20, UnaryOperator.identity());

    /** @param port where the coordinator listens; 0 from any other rank */
    record Join(int rank, int port) implements ClusterMessage {
        public Join {
            Protocol.requireRange("port", port, 0, Options.MAX_PORT);
        }
    }

    /** The coordinator's address. An empty {@code host} is the sender's. */
    record Welcome(String host, int port) implements ClusterMessage {
        public Welcome {
            host = Text.toPrintable(host);
            Protocol.requireRange("port", port, 1, Options.MAX_PORT);
        }
    }

    record DuplicateRank() implements ClusterMessage {}

    /** @param token authenticates the other agents to this agent's server */
    record Ready(int port, String token, String bootId, CpuList cpus, Map<String, String> machine)
            implements ClusterMessage {}

    record Run(PairCommand command) implements ClusterMessage, Notification {}

    /** The pair has ramped up, and requests a measurement of {@code durationNs}. */
    record Steady(int server, long durationNs) implements ClusterMessage, Notification {
        public Steady {
            Protocol.requireRange("server", server, 0, PairMatrix.MAX_HOSTS - 1);
            Protocol.requireRange("durationNs", durationNs, 0, Long.MAX_VALUE);
        }
    }

    record StartMeasurement(int server, long durationNs) implements ClusterMessage, Notification {}

    /**
     * @param resultLines the results as lines of a JSON file
     * @param serverLost whether the client could not reach its server or lost it
     */
    record Done(int server, List<String> resultLines, boolean serverLost) implements ClusterMessage, Notification {
        public Done {
            Protocol.requireRange("server", server, 0, PairMatrix.MAX_HOSTS - 1);
            Protocol.requireRange("resultCount", resultLines.size(), 1, Integer.MAX_VALUE);
        }
    }

    record Stop() implements ClusterMessage, Notification {}

    record Bye() implements ClusterMessage {}

    /** Never sent: the {@link HostRegistry} queues it when a host's channel ends. */
    record Lost(String cause) implements ClusterMessage, Notification {}
}
