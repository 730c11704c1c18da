package perftest.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.plan.TestPlan;
import perftest.text.Units;

class ServerOptionsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--size-mix 1:9,1M:1|--size-mix 1:9,1025K:1",
                "-s 1K -u 1024|-s 1K -u 1025",
                "-t connect_lat -s 0 -u 10000|-t connect_lat -s 0 -u 20000",
                "--size-mix 1:1,1M:1|--size-mix 1:1,1M:1 --connections 2"
            })
    void maxSizeBoundsTheLargestSizeAndAllRotatingBuffers(String accepted, String refused) {
        ServerOptions options = new ServerOptions();
        options.maxSize = Units.MIB;

        options.checkLimits(TestPlan.parse(accepted), 0);
        assertThatThrownBy(() -> options.checkLimits(TestPlan.parse(refused), 0))
                .hasMessageContaining("exceeds --max-size 1048576");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-t tag_bw -s 1000 --reverse --bitrate 1M --burst 100|-t tag_bw -s 1000 --reverse --bitrate 1M --burst 200",
                "-t tag_lat --size-mix 1:99,1500:1|-t tag_lat --size-mix 1:99,64K:1"
            })
    void maxBitrateBoundsBurstsAndTheLargestMixedSize(String accepted, String refused) {
        ServerOptions options = new ServerOptions();
        options.maxBitrate = 1e6;

        options.getSpareBitrate(TestPlan.parse(accepted), 0);
        assertThatThrownBy(() -> options.getSpareBitrate(TestPlan.parse(refused), 0))
                .hasMessageContaining("exceeds --max-bitrate");
    }

    @ParameterizedTest
    @CsvSource({
        "'','',false,true",
        "0.0.0.0,'',false,true",
        "'',token,true,true",
        "'',token,false,false",
        "127.0.0.1,'',false,false"
    })
    void keptOrOpenServerLimitsATestToAnHour(String bind, String token, boolean keep, boolean expectsLimit) {
        ServerOptions options = new ServerOptions();
        options.bind = bind;
        options.token = token;
        options.keep = keep;

        assertThat(options.getMaxTestNs()).isEqualTo(expectsLimit ? 3600 * Units.SECOND_NS : Units.UNLIMITED);
    }
}
