package perftest.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.plan.TransportRegistry;
import perftest.platform.jvm.DaemonThreads;
import perftest.spec.Failure;
import perftest.spec.InputException;
import perftest.text.Text;
import perftest.text.Units;

/**
 * Starts perftest on another machine through the system's ssh, and copies this build there unless it is cached. The
 * remote shell runs a constant script, which reads every variable from standard input as data.
 */
public final class Ssh {
    /** One line with no single quote or exclamation mark, so that any login shell passes it to sh unchanged. */
    private static final String SCRIPT = String.join(
            "; ",
            "say() { echo \"" + ChildOutput.MARKER + "$1\"; }",
            "read -r build role",
            "IFS= read -r " + ChildProcess.JAVA_OPTIONS,
            "export " + ChildProcess.JAVA_OPTIONS,
            "command -v \"${JAVA_HOME:+$JAVA_HOME/bin/}java\" >/dev/null || { say no-java; exit 1; }",
            "home=\"${XDG_CACHE_HOME:-$HOME/.cache}/perftest/build-$build\"",
            "if [ -f \"$home/perftest\" ]; then say cached; else mkdir -p \"${home%/*}\"",
            // Hosts may share a home directory, and their process ids may be equal.
            "new=$(mktemp -d \"$home.XXXXXX\") || { say no-home; exit 1; }",
            "trap \"rm -rf \\\"\\$new\\\"\" EXIT",
            "say next",
            "while read -r size file || exit 1; [ -n \"$file\" ]; do mkdir -p \"$new/$(dirname \"$file\")\"",
            "head -c \"$size\" >\"$new/$file\" || exit 1",
            "say next",
            "done",
            "[ -d \"$home\" ] || mv \"$new\" \"$home\"",
            "rm -rf \"$new\" \"$home/${new##*/}\"",
            "say cached",
            "fi",
            "set -- \"$role\"",
            "for plugin in \"$home\"/plugin-*; do [ -d \"$plugin\" ] && set -- \"$@\" \"$plugin\"; done",
            // ssh carries stderr separately, and could interleave it within a chunk.
            "exec sh \"$home/perftest\" \"$@\" 2>&1");

    /**
     * The options that scp overrides, so that an alias for interactive use works too. Older versions of ssh reject some
     * of them, so each is passed only if {@code ssh -G} lists it.
     */
    private static final Map<String, String> OVERRIDES = Map.of(
            "remotecommand", "none",
            "clearallforwardings", "yes",
            "permitlocalcommand", "no",
            "forwardagent", "no",
            "forwardx11", "no",
            "controlmaster", "no",
            "sessiontype", "default",
            "stdinnull", "no",
            "forkafterauthentication", "no");

    /** The copy timeout per byte, which allows for a link of 100 kbit/s. */
    private static final long COPY_NS_PER_BYTE = 80_000;

    private static @Nullable String buildId;

    private final String destination;
    private final boolean unattended;
    private @Nullable Map<String, String> settings;

    /** @param unattended whether the destination must not prompt, and each step has a timeout */
    Ssh(String destination, boolean unattended) {
        this.unattended = unattended;
        this.destination = destination.replaceFirst("(^|@)\\[(.*)\\]$", "$1$2");
    }

    /** Rejects text that ssh would parse as an option or as several words. */
    public static String requireDestination(String text) {
        if (text.isBlank() || text.startsWith("-") || text.chars().anyMatch(c -> c <= ' ')) {
            throw new InputException(Text.quote(text) + " is not [USER@]HOST");
        }
        return text;
    }

    /** Returns the host name that ssh connects to, after resolving aliases. */
    String resolveHostName() {
        return requireNonNull(getSettings().get("hostname"));
    }

    private Map<String, String> getSettings() {
        if (settings == null) {
            settings = readSettings();
        }
        return settings;
    }

    private Map<String, String> readSettings() {
        try {
            Process process = new ProcessBuilder("ssh", "-G", "--", destination)
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            List<String> lines = new String(process.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .toList();
            Map<String, String> values = new HashMap<>();
            for (String line : lines) {
                String[] fields = line.split(" ", 2);
                values.put(fields[0], fields[fields.length - 1]);
            }
            if (!values.containsKey("hostname")) {
                throw new Failure("ssh rejected the destination " + destination + ": " + String.join("; ", lines));
            }
            return values;
        } catch (IOException e) {
            throw new Failure("cannot run the ssh program", e);
        }
    }

    /** A running ssh, and the first status word of its remote script. */
    private record Login(ChildProcess ssh, String status) {}

    private Login logIn(String header, long timeoutNs, boolean proxyMayPrompt, BooleanSupplier stopRequested) {
        if (stopRequested.getAsBoolean()) {
            throw new Failure("interrupted");
        }
        long seconds = Math.max(1, timeoutNs / Units.SECOND_NS);
        List<String> command = new ArrayList<>(List.of("ssh", "-T", "-oServerAliveInterval=" + seconds));
        // ConnectTimeout runs until the destination's banner arrives, so it includes the prompts of a jump host.
        if (!proxyMayPrompt) {
            command.add("-oConnectTimeout=" + seconds);
        }
        if (unattended) {
            command.add("-oBatchMode=yes");
        }
        OVERRIDES.forEach((name, value) -> {
            if (getSettings().containsKey(name)) {
                command.add("-o" + name + "=" + value);
            }
        });
        command.addAll(List.of("--", destination, "sh -c '" + SCRIPT + "'"));
        ChildProcess ssh = new ChildProcess("ssh " + destination, command, List.of());
        try {
            ssh.write(header.getBytes(UTF_8));
            return new Login(ssh, ssh.awaitStatus(getStepTimeoutNs(timeoutNs), stopRequested));
        } catch (Failure e) {
            boolean mayBePrompting = ssh.isAlive() && (proxyMayPrompt || !unattended);
            ssh.killProcessTree();
            if (mayBePrompting) {
                restoreTerminalEcho();
            }
            throw e;
        }
    }

    /** An ssh that is killed at a password prompt leaves echo off. A background job would be stopped by SIGTTOU. */
    private static void restoreTerminalEcho() {
        new ChildProcess("stty", List.of("sh", "-c", "trap '' TTOU; stty echo </dev/tty"), List.of()).close();
    }

    private long getStepTimeoutNs(long timeoutNs) {
        return unattended ? timeoutNs + ChildProcess.STARTUP_TIMEOUT_NS : Units.UNLIMITED;
    }

    /** Returns once the remote JVM has been started and reads its options. */
    ChildProcess start(
            String role, List<String> jvmOptions, long timeoutNs, Runnable onCopy, BooleanSupplier stopRequested) {
        Map<String, Path> files = listFiles();
        String header = getBuildId(files) + " " + role + "\n" + String.join(" ", jvmOptions) + "\n";
        String proxy = getSettings().getOrDefault("proxyjump", getSettings().getOrDefault("proxycommand", ""));
        Login login = ProxyLoginLock.runLogin(proxy, mayPrompt -> logIn(header, timeoutNs, mayPrompt, stopRequested));
        ChildProcess ssh = login.ssh();
        String status = login.status();
        long stepTimeoutNs = getStepTimeoutNs(timeoutNs);
        try {
            if (status.equals("no-java")) {
                throw new Failure("java was not found on " + destination
                        + "; install Java 25 or later, on the PATH of its ssh sessions");
            } else if (status.equals("no-home")) {
                throw new Failure("cannot store perftest on " + destination
                        + ": its home directory is missing or read-only; set XDG_CACHE_HOME for its ssh sessions");
            } else if (status.equals("next")) {
                onCopy.run();
                // Wait until each file is stored before sending the next, because head may read past its byte count.
                for (Map.Entry<String, Path> file : files.entrySet()) {
                    byte[] bytes = Files.readAllBytes(file.getValue());
                    ssh.write((bytes.length + " " + file.getKey() + "\n").getBytes(UTF_8));
                    DaemonThreads.start("perftest-copy", () -> ssh.write(bytes));
                    ssh.awaitStatus(stepTimeoutNs + bytes.length * COPY_NS_PER_BYTE, stopRequested);
                }
                ssh.write("\n".getBytes(UTF_8));
                ssh.awaitStatus(stepTimeoutNs, stopRequested);
            }
            return ssh;
        } catch (IOException | Failure e) {
            ssh.kill();
            throw Failure.of("cannot copy perftest to " + destination, e);
        }
    }

    /** The files to copy, by their remote path. A plug-in's jars are numbered, so that any file name is safe. */
    private static Map<String, Path> listFiles() {
        Map<String, Path> files = new LinkedHashMap<>();
        try (Stream<Path> jars = Files.list(Installation.getHome().resolve("lib"))) {
            Stream.concat(Stream.of(Installation.getLauncher()), jars.sorted())
                    .forEach(file ->
                            files.put(Installation.getHome().relativize(file).toString(), file));
        } catch (IOException e) {
            throw new Failure("cannot list the files in " + Installation.getHome(), e);
        }
        for (List<Path> jars : TransportRegistry.getPluginJars().values()) {
            String directory = "plugin-" + files.size();
            jars.forEach(jar -> files.put("%s/%05d.jar".formatted(directory, files.size()), jar));
        }
        return files;
    }

    private static synchronized String getBuildId(Map<String, Path> files) {
        if (buildId != null) {
            return buildId;
        }
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (Map.Entry<String, Path> file : files.entrySet()) {
                digest.update(file.getKey().getBytes(UTF_8));
                digest.update(Files.readAllBytes(file.getValue()));
            }
            buildId = HexFormat.of().formatHex(digest.digest(), 0, 12);
            return buildId;
        } catch (GeneralSecurityException | IOException e) {
            throw new Failure("cannot read the files in " + Installation.getHome(), e);
        }
    }
}
