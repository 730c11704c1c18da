package perftest.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.XMLConstants;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.option.Option;
import perftest.plan.Applicability;
import perftest.plan.TestPlan;
import perftest.text.Units;

class OptionsTest {
    @ParameterizedTest
    @CsvSource({
        "0,0",
        "8,8",
        "64k,65536",
        "64KiB,65536",
        "1mb,1048576",
        "1.5K,1536",
        "2G,2147483648",
        "'512,512',1024",
        "1024:16,16384"
    })
    void parsesSizes(String text, long bytes) {
        assertThat(TestPlan.parse("-s " + text)
                        .getPrimaryFlow()
                        .sizes()
                        .request()
                        .size())
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"1e6,1000000", "10k,10000", "2M,2000000", "5000000000,5000000000", "2.5e3,2500"})
    void parsesCounts(String text, long count) {
        assertThat(TestPlan.parse("-n " + text).getDuration().iterations()).isEqualTo(count);
    }

    @ParameterizedTest
    @CsvSource({"250ms,250000000", "2,2000000000", "0.5s,500000000", "2m,120000000000", "1h,3600000000000"})
    void parsesDurations(String text, long nanos) {
        assertThat(TestPlan.parse("--duration " + text).getDuration().durationNs())
                .isEqualTo(nanos);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "-s 1.5|whole bytes",
                "-s 8x|not a size",
                "-s -1|not a size",
                "-s 2147483649|largest message",
                "-s 1G,1G,1|largest message",
                "-s 8:0|between 1 and 4096",
                "-s ٨|not a size",
                "-n abc|not a whole count",
                "-n 1e30|too large",
                "-n|needs a value",
                "-t tag_latt|did you mean tag_lat?",
                "--sise 8|did you mean --size?",
                "-size 8|did you mean --size?",
                "–s 8|typographic dash",
                "-x tpc|did you mean tcp?",
                "--load '-t tag_bw -x tpc'|--load: -x: unknown transport",
                "-R 101|between 0 and 100",
                "-T 0|between 1 and",
                "-O 2M|between 0 and",
                "-D short,iov|only contig and iov",
                "--duration 0|above 0",
                "--rate 0|between",
                "-u 0|between 1 and",
                "--buffer-count 1e9|between 1 and",
                "--size-mix 64|not SIZE:WEIGHT",
                "--size-mix 64:1,|not SIZE:WEIGHT",
                "--size-mix 64:0,1K:1|the weight of size 64",
                "--size-mix 64:0.5|the weight of size 64",
                "--size-mix 1K:1,1024:2|1024 is listed twice",
                "--size-mix 3G:1|between",
                "--size-mix 1:2000000000,2:2000000001|add up to more than",
                "-e pear|neither an option",
                "-m host:0|unknown memory type",
                "--require p99us<5|did you mean p99_us?",
                "--require name<5|not a number",
                "-s 8 16|neither an option",
                "--jvm 'Xint'|starts with -",
                "-t 'tag_lat|not closed"
            })
    void rejectsInvalidOptionsWithCause(String options, String cause) {
        assertThatThrownBy(() -> TestPlan.parse(options))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void followsGetopt() {
        TestPlan testPlan = TestPlan.parse("-UVs8 -U --size=16 -t TAG_BW -x POSIX -zM multi");

        assertThat(testPlan.getResolvedOptions())
                .containsEntry("size", "16")
                .containsEntry("test", "tag_bw")
                .containsEntry("transport", "shm")
                .containsEntry("unexpected", "on")
                .containsEntry("verify", "on")
                .doesNotContainKeys("z", "M");
    }

    @ParameterizedTest
    @CsvSource({"-e -V", "-V -e", "-eV", "-epeer -V", "-e peer -V", "-Ve failover", "-e none -V"})
    void errorHandlingModeIsOptional(String options) {
        assertThat(TestPlan.parse(options).getResolvedOptions())
                .isEqualTo(TestPlan.parse("-V").getResolvedOptions());
    }

    @Test
    void missingAddOpensFlagsAreNamedAsInTheOptionsFile() throws IOException {
        Module closedModule = XMLConstants.class.getModule();
        List<String> expectedFlags = Files.readAllLines(Path.of("src/main/jvm-options")).stream()
                .filter(line -> line.startsWith("--add-opens"))
                .map(line -> line.replace("ALL-UNNAMED", closedModule.getName()))
                .toList();

        assertThatThrownBy(() -> JvmOptions.requireOpenPackages(closedModule))
                .isInstanceOf(Failure.class)
                .hasMessage("start the JVM with " + String.join(" ", expectedFlags) + ", or with @lib/jvm-options");
    }

    @Test
    void resolvesDependentDefaultsLast() {
        assertThat(TestPlan.parse("-t tag_lat -t tag_bw").getPrimaryFlow().window())
                .isEqualTo(32);
        assertThat(TestPlan.parse("-O 4 -t tag_bw").getPrimaryFlow().window()).isEqualTo(4);
        assertThat(TestPlan.parse("-t add_mr").getPrimaryFlow().window()).isEqualTo(1);
        assertThat(TestPlan.parse("").getDuration().durationNs()).isEqualTo(Units.SECOND_NS);
        assertThat(TestPlan.parse("-n 5").getDuration().durationNs()).isEqualTo(Units.UNLIMITED);
        assertThat(TestPlan.parse("-t am_lat -s 64").getPrimaryFlow().sizes().maxMessageBytes())
                .isEqualTo(64);
        assertThat(TestPlan.parse("-t ucp_am_lat -s 64 -H 16")
                        .getPrimaryFlow()
                        .sizes()
                        .maxMessageBytes())
                .isEqualTo(80);
    }

    @Test
    void requirementsAccumulate() {
        assertThat(TestPlan.parse("--require p99_us<50 --require rate_msg_s>=1k")
                        .getResolvedOptions())
                .containsEntry("require", "p99_us<50,rate_msg_s>=1000");
    }

    @ParameterizedTest
    @CsvSource({
        "'-t tag_lat',HALF_RTT",
        "'-t tag_lat --rate 1k',RTT",
        "'-t get',RTT",
        "'-t get -O 32',SEND_OVERHEAD",
        "'-t tag_bw',SEND_OVERHEAD",
        "'-x opencl',DEVICE"
    })
    void resolvesLatencyKind(String options, LatencyKind kind) {
        assertThat(TestPlan.parse(options).getPrimaryFlow().latencyKind()).isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-x udp -t fadd|reliable delivery",
                "-x udp -s 65507|at most 65483 bytes",
                "-m cuda,host|accelerator memory",
                "-m cuda:0,host|accelerator memory",
                "-m host,cuda-async|accelerator memory",
                "-m cuda-vmm-multi:1|accelerator memory",
                "-a|-a is not supported",
                "-a -m cuda|-a is not supported",
                "-a cuda:0|-a is not supported",
                "-acuda|-a is not supported",
                "--accelerator=cuda|-a is not supported",
                "--device-api|-a is not supported",
                "-t ucp_put_bw -D sgl -s 8,8|-D sgl is not supported",
                "-t ucp_put_bw -D sgl,contig|-D sgl is not supported",
                "-x opencl -u 4|one buffer of one size",
                "-x opencl --size-mix 1:1,2:1|one buffer of one size",
                "-s 2G -u 16M|would exceed 1024 GiB",
                "--size-mix 2G:999,1:1 --connections 2|would exceed 1024 GiB",
                "-x udp --size-mix 64:99,64K:1|not 65536",
                "-t put_lat --size-mix 0:1,8:1|last byte",
                "-t stream_bw --size-mix 0:1,8:1|no empty messages",
                "-t am_lat --size-mix 4:1,64:1 -H 8|does not fit",
                "-x rc_verbs|transport of UCX",
                "-t swap -s 16|4 or 8 bytes",
                "-t tag_lat --bitrate 1M|paces a stream",
                "-t tag_bw --bitrate max|needs -x udp",
                "-t tag_bw --bitrate 1M --rate 5|not both",
                "-t tag_bw --reply-size 1|needs a ping-pong",
                "--source-port 65535 --bidir|too few ports",
                "-t copy|needs -x opencl",
                "-t put_lat -s 0|last byte",
                "-t am_lat -s 4 -H 8|does not fit",
                "-s 64:2 -i 32|overlap",
                "-m pinned|needs -x opencl"
            })
    void skipsInapplicableTests(String options, String reason) {
        assertThatThrownBy(() -> Applicability.check(TestPlan.parse(options)))
                .isInstanceOf(SkipException.class)
                .hasMessageContaining(reason);
    }

    @Property(seed = "1", tries = 2000)
    void arbitraryInputParsesOrThrowsOneLineError(@ForAll("words") List<String> words) {
        try {
            TestPlan testPlan = TestPlan.parse(String.join(" ", words));
            assertThat(TestPlan.parse(testPlan.getResolvedOptions()).getResolvedOptions())
                    .isEqualTo(testPlan.getResolvedOptions());
        } catch (InputException e) {
            assertThat(e.getMessage()).isNotBlank().doesNotContain("\n");
        }
    }

    @Provide
    Arbitrary<List<String>> words() {
        Arbitrary<String> names = Arbitraries.of(
                Options.TABLE.all().stream().map(Option::spelling).toList());
        Arbitrary<String> values =
                Arbitraries.strings().withChars("0123456789.,:kKeM-=<'").ofMaxLength(4);
        return Arbitraries.oneOf(names, values, Arbitraries.strings().ofMaxLength(3))
                .list()
                .ofMaxSize(4);
    }

    @Property(seed = "2")
    void durationTextRoundTrips(@ForAll @LongRange(min = 1, max = 1L << 56) long nanos) {
        assertThat(Units.parseDurationNs(Units.formatDuration(nanos))).isEqualTo(nanos);
    }
}
