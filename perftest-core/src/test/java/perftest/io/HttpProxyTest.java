package perftest.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpProxyTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "https://a.example|HTTPS_PROXY=gate:3128|gate:3128",
                "https://a.example|https_proxy=http://gate/ HTTPS_PROXY=other|gate:1080",
                "http://a.example|https_proxy=gate HTTP_PROXY=gate|''",
                "http://a.example|http_proxy=gate:8 no_proxy=b.example,xa.example|gate:8",
                "http://a.b.example|http_proxy=gate no_proxy=x,.B.example|''",
                "http://b.example|http_proxy=gate NO_PROXY=b.example|''",
                "http://[::1]:80|http_proxy=gate no_proxy=::1|''",
                "https://a.example|https_proxy=gate no_proxy=*|''"
            })
    void parsesVariablesLikeCurl(URI target, String variables, String expected) {
        Map<String, String> environment = Stream.of(variables.split(" "))
                .map(assignment -> assignment.split("="))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));

        assertThat(HttpProxy.of(target, environment)
                        .map(proxy -> proxy.host() + ":" + proxy.port())
                        .orElse(""))
                .isEqualTo(expected);
    }

    @Test
    void rejectsSocksProxyWithoutLeakingPassword() {
        assertThatThrownBy(
                        () -> HttpProxy.of(URI.create("https://a"), Map.of("https_proxy", "socks5://me:secret@gate")))
                .hasMessageContaining("https_proxy")
                .hasMessageNotContaining("secret");
    }
}
