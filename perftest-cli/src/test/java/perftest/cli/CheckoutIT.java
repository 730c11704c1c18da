package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import perftest.platform.MachineInfo;

/** The launcher in a checkout. Isolated, because a whole Maven build must end within the timeout of one wait. */
@Tag("packaging")
@Isolated
class CheckoutIT extends CommandTestBase {
    @Test
    void checkoutBuildsOnFirstUseAndAfterAChange() {
        assumeInstalled("mvn");
        // An unwritable XDG_CACHE_HOME disables the class archive.
        environment.put("XDG_CACHE_HOME", "/dev/null");
        startShell(
                        "mkdir 'a clone' && tar -C '" + PROJECT
                                + "' --exclude=target --exclude=.git --exclude=node_modules -c . | tar -x -C 'a clone' && ln -s 'a clone/perftest' link")
                .assertExitCode(0);

        TestProcess first = startCommand("./link --version").assertExitCode(0);
        assertThat(first.getStdout()).isEqualTo("perftest " + MachineInfo.getVersion() + "\n");
        assertThat(first.getStderr()).isEqualTo("perftest: building\n");
        assertThat(startCommand("./link --version").assertExitCode(0).getStderr())
                .isEmpty();
        // A second real build would only show that Maven works.
        writeFile("a clone/perftest-core/src/main/resources/perftest/platform/version", "changed");
        writeFile("bin/mvn", "#!/bin/sh\necho asked to build\nexit 1\n")
                .toFile()
                .setExecutable(true);
        environment.put("PATH", directory + "/bin:" + System.getenv("PATH"));
        assertThat(startCommand("./link --version").assertExitCode(1).getStderr())
                .contains("asked to build", "the build failed");
    }
}
