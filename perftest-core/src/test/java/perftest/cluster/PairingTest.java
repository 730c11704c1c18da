package perftest.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import perftest.analysis.PairMatrix;

class PairingTest {
    private static List<List<HostPair>> listRounds(Pairing pairing, int hostCount) {
        return IntStream.range(0, pairing.countRounds(hostCount))
                .mapToObj(round -> pairing.listPairs(hostCount, round))
                .toList();
    }

    private static void assertDisjoint(List<HostPair> round) {
        assertThat(round.stream().flatMap(pair -> Stream.of(pair.client(), pair.server())))
                .doesNotHaveDuplicates();
    }

    @Property(seed = "14", tries = 60)
    void allSchedulesEachOrderedPairOnceInDisjointRounds(@ForAll @IntRange(min = 2, max = 61) int hostCount) {
        List<List<HostPair>> rounds = listRounds(Pairing.ALL, hostCount);

        assertThat(rounds).hasSizeLessThanOrEqualTo(2 * hostCount).allSatisfy(PairingTest::assertDisjoint);
        assertThat(rounds.stream().flatMap(List::stream))
                .hasSize(hostCount * (hostCount - 1))
                .doesNotHaveDuplicates()
                .allMatch(pair -> Math.max(pair.client(), pair.server()) < hostCount);
    }

    @Property(seed = "15", tries = 30)
    void ringPairsEachHostWithItsSuccessor(@ForAll @IntRange(min = 2, max = 31) int hostCount) {
        List<List<HostPair>> rounds = listRounds(Pairing.RING, hostCount);

        assertThat(rounds).allSatisfy(PairingTest::assertDisjoint);
        assertThat(rounds.stream().flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, hostCount)
                        .mapToObj(host -> new HostPair(host, (host + 1) % hostCount))
                        .toList());
    }

    @Property(seed = "16", tries = 500)
    void corruptMessageIsRejectedOrHasAValidRank(@ForAll @IntRange(max = 40) int index, @ForAll byte value) {
        byte[] bytes = ClusterMessage.PROTOCOL.encode(new ClusterMessage.Done(17, List.of("a body."), false));
        bytes[index % bytes.length] = value;
        try {
            ClusterMessage.Done done =
                    (ClusterMessage.Done) ClusterMessage.PROTOCOL.read(new ByteArrayInputStream(bytes));
            assertThat(done.server()).isBetween(0, PairMatrix.MAX_HOSTS - 1);
        } catch (IOException e) {
            assertThat(e).isInstanceOfAny(ProtocolException.class, EOFException.class);
        }
    }
}
