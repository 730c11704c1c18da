package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import perftest.plan.FlowPlan;
import perftest.result.Result;
import perftest.spec.Column;
import perftest.spec.Options;
import perftest.spec.TestType;
import perftest.text.Units;

/**
 * What every transport must do, for every test name. Each end also checks its buffers as a test ends. The test jar
 * publishes this class for the authors of plug-ins.
 */
public abstract class TransportContract extends MatrixContract {
    /** The options that select each transport under test, such as {@code -x aeron-ipc}. */
    protected abstract List<String> getTransports();

    Stream<String> deliversEveryTestType() {
        return selectCases(
                CaseMatrix.of(Stream.of(TestType.values())
                                .map(test -> "-t " + test)
                                .toList())
                        .cross(List.of("-s 8", "-s 4 -E sleep -T 2", "-s 5000 -V", "--reverse")),
                getTransports());
    }

    @ParameterizedTest
    @MethodSource
    void deliversEveryTestType(String options) {
        assertContract(options);
    }

    Stream<String> countsBothSizesOfAnAsymmetricExchange() {
        return selectCases(
                CaseMatrix.of(List.of(
                                "-t tag_lat -V",
                                "-t stream_lat -V --reverse",
                                "-t ucp_am_lat -H 9 -V",
                                "-t tag_sync_lat --rate 20k -V"))
                        .cross(List.of(
                                "-s 200 --reply-size 16K",
                                "-s 60000 --reply-size 1",
                                "-s 9 --reply-size 0",
                                "-s 1K --reply-size 3,5000 -D zcopy",
                                "-s 8 --reply-size 300001 -n 9 --fresh")),
                getTransports());
    }

    @ParameterizedTest
    @MethodSource
    void countsBothSizesOfAnAsymmetricExchange(String options) {
        FlowPlan flow = parseSpec(options).getPrimaryFlow();
        Result result = assertContract(options);

        assertThat(result.columns())
                .containsEntry(Column.REPLY_SIZE, flow.sizes().reply().size())
                .containsEntry(Column.LATENCY_KIND, "rtt");
        assertThat(result.number(Column.BANDWIDTH_MIB_S) * Units.MIB * result.number(Column.ELAPSED_S))
                .isCloseTo(
                        result.number(Column.RECEIVED)
                                * (double) (flow.sizes().request().size()
                                        + flow.sizes().reply().size()),
                        withinPercentage(0.001));
    }

    private static CaseMatrix createTrafficMatrix(String... traffic) {
        return CaseMatrix.of(List.of(
                        "-t tag_lat",
                        "-t tag_lat --reply-size 3000 --rate 20k",
                        "-t tag_bw -T 2",
                        "-t tag_sync_bw -U --reverse",
                        "-t ucp_am_bw -H 9 -D zcopy",
                        "-t stream_bw",
                        "-t stream_lat -r recv_data",
                        "-t put_lat -n 600",
                        "-t put_bw",
                        "-t get_bw"))
                .cross(List.of(traffic));
    }

    /** 70 and 600 messages are whole blocks of each mix, so the mean is exact. */
    Stream<String> deliversASizeMix() {
        return selectCases(
                createTrafficMatrix(
                        "--size-mix 1:5,50:3,5000:2",
                        "--size-mix 7:1,9000:1 -V",
                        "--size-mix 1:1,99:1 --fresh",
                        "--size-mix 0:4,3000:1 -V -u 3 -m heap"),
                getTransports());
    }

    @ParameterizedTest
    @MethodSource
    void deliversASizeMix(String options) {
        assertContract(options);
    }

    Stream<String> rotatesBuffers() {
        return selectCases(
                createTrafficMatrix(
                        "-u 256 -s 9", "-u 3 -s 40000 -V", "-u 1 -s 5000 --fresh", "-u 5 -s 3,500 -i 1K -V"),
                getTransports());
    }

    @ParameterizedTest
    @MethodSource
    void rotatesBuffers(String options) {
        assertThat(assertContract(options).columns())
                .containsEntry(
                        Column.BUFFERS,
                        Long.valueOf(parseSpec(options).settings().text(Options.BUFFERS)));
    }

    Stream<String> deliversEveryMessageLayout() {
        return selectCases(
                CaseMatrix.of(List.of(
                                "-t tag_lat",
                                "-t tag_bw -V",
                                "-t ucp_am_bw -H 9",
                                "-t stream_bw -V",
                                "-t put_lat -V",
                                "-t get_bw"))
                        .cross(List.of(
                                "-s 0",
                                "-s 0:4",
                                "-s 1",
                                "-s 49",
                                "-s 2049",
                                "-s 65483",
                                "-s 300001 -n 9",
                                "-s 3,0,5000 -i 8K",
                                "-s 1K,0,1K,0 -i 2K",
                                "-s 13:300 -D zcopy",
                                "-s 2K:3 -i 4K -D iov,contig",
                                "-s 2K,7 -D contig,iov",
                                "-s 9000 -m heap",
                                "-s 9000 -m host,heap -D bcopy",
                                "-s 20 -D zcopy --fresh",
                                "-s 4K -O 1",
                                "-s 40000 -O 1 --fresh")),
                getTransports());
    }

    @ParameterizedTest
    @MethodSource
    void deliversEveryMessageLayout(String options) {
        assertContract(options);
    }

    Stream<String> deliversInEveryMode() {
        return selectCases(
                CaseMatrix.of(List.of(
                        "-t tag_bw -s 5000 -V -T 2 --reverse",
                        "-t tag_lat --rate 20k --reverse",
                        "-t tag_lat -V -T 2 --bidir",
                        "-t tag_bw -s 9M -n 3 --bidir",
                        "-t tag_lat -s 9M -n 3 --bidir",
                        "-t put_bw -s 5000 -V --bidir",
                        "-t get_bw -s 5000 -V --bidir",
                        "-t cswap --bidir",
                        "-t tag_bw -U -V -s 9000,100",
                        "-t tag_lat -U -C",
                        "-t stream_bw -r recv_data -V -s 70001,3",
                        "-t stream_lat -r recv_data",
                        "-t am_bw -W 1",
                        "-t am_bw -W 5 -O 64",
                        "-t tag_sync_bw -O 3",
                        "-t fadd -O 9 -m heap",
                        "-t get_bw -O 100000 -n 300000",
                        "-t cswap -O 100000 -n 300000 -m heap",
                        "-t tag_bw -s 2K -O 3000 -n 3000 -V",
                        "-t tag_lat --rate 20k -V",
                        "-t tag_sync_lat --rate 20k",
                        "-t put_lat --rate 20k -s 4K",
                        "-t get --rate 20k -E sleep",
                        "-t tag_lat --rate 1e9 -s 60000 -n 500",
                        "-t tag_sync_lat --rate 1e9 -s 64K -n 500",
                        "-t tag_bw -T 24",
                        "-t tag_bw --bitrate 100M -V -T 2",
                        "-t tag_bw --rate 1e9 -n 5000 -V --reverse",
                        "-t am_bw -W 2 --rate 20k -E sleep",
                        "-t get_bw --bitrate 50M -V",
                        "-t put_bw --bitrate 50M -E sleep",
                        "-t stream_bw --bitrate 50M --bidir",
                        "-t tag_sync_bw --rate 20k",
                        "-t add_mr --rate 20k",
                        "-t tag_lat --rate 20k --arrivals poisson --burst 3 -V -T 2",
                        "-t tag_bw --bitrate 100M --arrivals poisson -V --reverse",
                        "-t tag_bw --rate 20k --burst 40 -V",
                        "-t tag_bw -s 3000 -n 1000 -V -O 24",
                        "-t stream_bw -s 1 -n 70000",
                        "-t put_lat -s 4K -n 40",
                        "-t get -V --fresh -s 4K",
                        "-t tag_bw -n 1",
                        "-t tag_bw -n 2",
                        "-t tag_bw -n 31",
                        "-t tag_bw -n 33",
                        "-t tag_lat -n 1",
                        "-t get_bw -n 33")),
                getTransports());
    }

    /** With two dimensions, the pairwise selection omits no row. */
    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource
    void deliversInEveryMode(String options) {
        assertContract(options);
    }
}
