package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import perftest.spec.Column;
import perftest.spec.Options;
import perftest.text.Names;

class TransportContractTest extends TransportContract {
    @Override
    protected List<String> getTransports() {
        return Stream.concat(ALL_TRANSPORTS.stream(), Stream.of("-x queue")).toList();
    }

    Stream<String> usesTheRequestedIoPath() {
        return selectCases(
                CaseMatrix.of(IO_PATHS)
                        .cross(List.of("-E poll", "-E sleep"))
                        .cross(List.of(
                                "-t tag_lat -V -s 2049",
                                "-t tag_bw -V -s 100",
                                "-t get_bw -s 3M -n 9",
                                "-t tag_bw -V -s 100 --reverse",
                                "-t tag_bw -s 3M -n 9 --bidir",
                                "-t tag_lat -V --reply-size 9000 --bidir")),
                SOCKET_TRANSPORTS);
    }

    @ParameterizedTest
    @MethodSource
    void usesTheRequestedIoPath(String options) {
        assertThat(assertContract(options).text(Column.IO))
                .isEqualTo(Names.of(parseSpec(options).settings().get(Options.IO)));
    }
}
