package perftest.cli;

import static perftest.cli.Waits.waitUntil;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** Two hosts on a direct link, with a real sshd in the far one. */
@Tag("cluster")
abstract class SshTestBase extends CommandTestBase {
    static final String SHORT_TEST = " -w 0 -n 200 ";

    Rig rig;
    String near;
    String far;
    TestProcess sshd;

    @BeforeEach
    void startFarSshd() {
        assumeInstalled("sshd", "ssh");
        rig = new Rig(this, "");
        near = rig.near;
        far = rig.far;
        writeFile("sshd_config", """
                Port 22
                Port 23
                Port 24
                Port 25
                HostKey %1$s/key
                AuthorizedKeysFile %1$s/key.pub
                StrictModes no
                PidFile none
                UseDNS no
                SetEnv "XDG_CACHE_HOME=%1$s/far cache"
                Match LocalPort 23
                SetEnv JAVA_HOME=/nonexistent
                Match LocalPort 24
                  SetEnv XDG_CACHE_HOME=/dev/null
                Match LocalPort 25
                  SetEnv JAVA_HOME=%1$s/old "XDG_CACHE_HOME=%1$s/far cache"
                """.formatted(directory));
        writeFile("ssh_config", """
                Host node2 javaless homeless outdated chatty
                HostName 10.77.0.2
                Host javaless
                  Port 23
                Host homeless
                  Port 24
                Host outdated
                  Port 25
                Host chatty
                  RemoteCommand tmux attach
                  RequestTTY force
                  LocalForward 192.0.2.1:80 localhost:80
                  ExitOnForwardFailure yes
                  PermitLocalCommand yes
                  LocalCommand touch ran
                Host *
                IdentityFile %s/key
                StrictHostKeyChecking no
                UserKnownHostsFile /dev/null
                LogLevel ERROR
                BatchMode yes
                """.formatted(directory));
        writeFile("bin/ssh", "#!/bin/sh\nexec /usr/bin/ssh -F '" + directory + "/ssh_config' \"$@\"\n")
                .toFile()
                .setExecutable(true);
        startShell("ssh-keygen -q -t ed25519 -N '' -f key && mkdir -p /run/sshd")
                .assertExitCode(0);
        // The far side would make a class archive of its own for each test.
        writeFile("far cache/perftest/lock/blocks", "");
        environment.put("PATH", directory + "/bin:" + System.getenv("PATH"));
        sshd = startCommand("ip netns exec " + far + " /usr/sbin/sshd -D -e -f " + directory + "/sshd_config")
                .awaitOutput("port 22");
    }

    TestProcess startOnNear(String arguments) {
        return startCommand("ip netns exec " + near + " setsid perftest " + arguments);
    }

    void awaitFarProcessTermination() {
        waitUntil(
                "the far node's processes to end",
                () -> startShell("ip netns pids " + far)
                        .assertExitCode(0)
                        .getStdout()
                        .strip()
                        .equals("" + sshd.process.pid()));
    }
}
