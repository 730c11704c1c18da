package perftest.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import perftest.plan.TestPlan;
import perftest.result.RunContext;

class MissingJvmOptionsTest {
    @Test
    void copyTestNamesTheMissingAddOpensFlags() throws IOException, InterruptedException {
        Process child = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        CopyTestMain.class.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(child.waitFor()).isNotZero();
        assertThat(output).contains("Failure: start the JVM with --add-opens java.base/jdk.internal.misc=ALL-UNNAMED");
    }

    static final class CopyTestMain {
        private CopyTestMain() {}

        static void main() {
            new CopyTest(TestPlan.parse("-x opencl"), RunContext.DEFAULT).close();
        }
    }
}
