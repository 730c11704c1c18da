package perftest.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.spec.Options;
import perftest.spec.SkipException;
import perftest.text.AllowList;

class UcxEnvironmentTest {
    private static TestPlan createPlan(String variable, String value, String options) {
        return new TestPlan(new UcxEnvironment(Map.of(variable, value)).applyDefaults(Options.TABLE.parse(options)));
    }

    @ParameterizedTest
    @CsvSource({
        "'',tcp",
        "all,tcp",
        "'rc,tcp',tcp",
        "'sm,tcp',tcp",
        "^sm,tcp",
        "'sm,self',shm",
        "POSIX,shm",
        "mm,shm",
        "'rc, \\sysv',shm",
        "^tcp,shm",
        "'^tcp,posix',shm"
    })
    void selectsTransportAllowedByUcxTls(String list, String transport) {
        assertThat(createPlan("UCX_TLS", list, "").getPrimaryFlow().transportName())
                .isEqualTo(transport);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rc", "self", "rc,cuda_copy", "^tcp,sm", "rc,tcp:aux", "nonesuch"})
    void unsupportedUcxTlsSkipsTestsWithoutExplicitTransport(String list) {
        assertThatThrownBy(() -> Applicability.check(createPlan("UCX_TLS", list, "")))
                .isInstanceOf(SkipException.class)
                .hasMessageStartingWith("UCX_TLS=" + list + " allows none");
        assertThat(createPlan("UCX_TLS", list, "-x udp").getPrimaryFlow().transportName())
                .isEqualTo("udp");
    }

    @ParameterizedTest
    @CsvSource({
        "eth1,'',eth1",
        "eth1,-x udp,eth1",
        "eth1,-d eth2,eth2",
        "eth1,-x opencl,''",
        "eth1,-x shm,''",
        "all,'',''"
    })
    void ucxNetDevicesAppliesOnlyToNetworkTests(String devices, String options, String expected) {
        assertThat(createPlan("UCX_NET_DEVICES", devices, options).settings().text(Options.DEVICE))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"'mlx5_0:1,eth1',true", "eth10,false", "^lo,true", "'^lo,eth1',false", "eth[0-3],true", "eth[2-3],false"
    })
    void deviceListFollowsUcxSyntax(String list, boolean allowsEth1) {
        assertThat(AllowList.parse(list).allows("eth1")).isEqualTo(allowsEth1);
    }
}
