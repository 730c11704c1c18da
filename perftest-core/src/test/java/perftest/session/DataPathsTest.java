package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.platform.LocalAddress;
import perftest.spec.Failure;
import perftest.spec.SkipException;
import perftest.transport.DataPath;

/** Selects paths from a mock routing table. The server has no address on the subnet of v1. */
class DataPathsTest {
    private static final InetSocketAddress HOST = new InetSocketAddress(InetAddress.ofLiteral("198.51.100.2"), 13337);
    private static final SessionMessage.PathOffer OFFER =
            new SessionMessage.PathOffer(HOST.getPort(), Map.of("c6336402", "e0", "c6336412", "e1"));
    private static final List<LocalAddress> LOCAL_ADDRESSES = List.of(
            new LocalAddress(InetAddress.ofLiteral("198.51.100.33"), 28, "v1"),
            new LocalAddress(InetAddress.ofLiteral("198.51.100.17"), 28, "e1"),
            new LocalAddress(InetAddress.ofLiteral("198.51.100.1"), 28, "e0"));

    private static Optional<LocalAddress> findRoute(InetAddress destination) {
        return LOCAL_ADDRESSES.stream()
                .filter(local -> local.isOnLink(destination))
                .findFirst();
    }

    private static DataPaths.Selection select(String device) {
        return DataPaths.choosePaths(device, OFFER, HOST, LOCAL_ADDRESSES, DataPathsTest::findRoute)
                .selection();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            e0,e1       | 2 | e0 e1 |
            e1,e0       | 2 | e1 e0 |
            e[0-1]      | 3 | e0 e1 |
            e0,e1       | 1 | e0 e1 | no data used e1, since each thread
            mlx5_0:1,e1 | 1 | e1    |
            eht0,v1,e1  | 2 | e1    | no data used eht0, v1 of
            ^e0         | 2 | e1    |
            """)
    void pathsFollowTheListAndAWarningNamesUnusedInterfaces(
            String device, int threadCount, String expectedDevices, String expectedWarning) {
        DataPaths.Selection selection = select(device);

        assertThat(selection.paths()).extracting(DataPath::device).containsExactly(expectedDevices.split(" "));
        if (expectedWarning == null) {
            assertThat(selection.getWarnings(threadCount)).isEmpty();
        } else {
            assertThat(selection.getWarnings(threadCount))
                    .singleElement()
                    .asString()
                    .startsWith(expectedWarning);
        }
    }

    @Test
    void serverAcceptsEachChosenAddressInOrder() {
        SessionMessage.PathChoice reply = DataPaths.choosePaths(
                        "e1,e0", OFFER, HOST, LOCAL_ADDRESSES, DataPathsTest::findRoute)
                .reply();

        assertThat(DataPaths.acceptPaths(reply, OFFER, HOST, List.of()))
                .extracting(path -> path.server().getAddress().getHostAddress())
                .containsExactly("198.51.100.18", "198.51.100.2");
    }

    @Test
    void interfaceWithoutAnOfferedAddressHasAFailureHint() {
        assertThat(select("v1").paths().getFirst().failureHint()).contains("no address that v1 has a route to");
        assertThat(select("e0").paths().getFirst().failureHint()).isEmpty();
    }

    @Test
    void missingInterfaceFailsAndRdmaHardwareSkips() {
        assertThatThrownBy(() -> select("eht0"))
                .isExactlyInstanceOf(Failure.class)
                .hasMessageEndingWith("e0, e1, v1");
        assertThatThrownBy(() -> select("mlx5_0:1,eht0")).isExactlyInstanceOf(Failure.class);
        assertThatThrownBy(() -> select("mlx5_0:1,hfi1_0")).isInstanceOf(SkipException.class);
    }
}
