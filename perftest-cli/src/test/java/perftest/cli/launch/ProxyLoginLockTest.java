package perftest.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import perftest.spec.Failure;

class ProxyLoginLockTest {
    private static List<Boolean> observeLogin(String proxy) {
        return ProxyLoginLock.runLogin(proxy, mayPrompt -> List.of(mayPrompt, ProxyLoginLock.mayBePrompting()));
    }

    @Test
    void onlyALoginThroughAnUnprovenProxyHoldsTheTerminal() {
        assertThat(observeLogin("")).containsExactly(false, false);
        assertThatThrownBy(() -> ProxyLoginLock.runLogin("jump", _ -> {
                    throw new Failure("connection refused");
                }))
                .hasMessage("connection refused");
        assertThat(observeLogin("jump")).containsExactly(true, true);
        assertThat(observeLogin("jump")).containsExactly(false, false);
        assertThat(observeLogin("other")).containsExactly(true, true);
    }
}
