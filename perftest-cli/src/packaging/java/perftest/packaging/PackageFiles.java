package perftest.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import perftest.platform.MachineInfo;
import perftest.platform.jvm.Resources;

/** Writes the files that the build generates for the archive and the Debian package. Maven runs it from source. */
public final class PackageFiles {
    private static final Pattern NOTICE = Pattern.compile("(?i)(?!.*\\.class$).*(licen[sc]e|notice)[^/]*");
    private static final String RULE = "=".repeat(79) + "\n";

    private PackageFiles() {}

    /** Arguments: the output directory, the list of libraries and licences, the maintainer, and the build timestamp. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path outputDirectory = Files.createDirectories(Path.of(arguments[0]));
        OffsetDateTime time = OffsetDateTime.parse(arguments[3]);
        Files.writeString(
                outputDirectory.resolve("THIRD-PARTY.txt"),
                Files.readString(Path.of(arguments[1])).stripLeading() + collectNotices());
        Files.writeString(outputDirectory.resolve("perftest.1"), ManPage.format(time.toLocalDate()));
        Files.writeString(
                outputDirectory.resolve("changelog"),
                "java-perftest (" + MachineInfo.getVersion() + ") unstable; urgency=medium\n\n"
                        + "  * The changes are in /usr/lib/java-perftest/CHANGELOG.md.\n\n"
                        + " -- " + arguments[2] + "  "
                        + DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss Z", Locale.US)
                                .format(time) + "\n");
        // Debian's policy requires level 9, which the JDK's gzip stream does not record in the header.
        Process gzip = new ProcessBuilder("gzip", "-9nkf", "perftest.1", "changelog")
                .directory(outputDirectory.toFile())
                .inheritIO()
                .start();
        if (gzip.waitFor() != 0) {
            throw new IOException("gzip failed");
        }
    }

    /** Returns each distinct licence or notice in the jars of the class path, under the names of its sources. */
    private static String collectNotices() throws IOException {
        Map<String, Set<String>> sourcesByText = new LinkedHashMap<>();
        for (String jar :
                new TreeSet<>(List.of(System.getProperty("java.class.path").split(":", -1)))) {
            if (jar.endsWith(".jar")) {
                addNotices(Path.of(jar), sourcesByText);
            }
        }
        // LWJGL's jars lack the licence that must be distributed with them.
        sourcesByText.put(
                new String(Resources.read(PackageFiles.class, "lwjgl-LICENSE.txt"), UTF_8).strip(), Set.of("lwjgl"));
        StringBuilder notices = new StringBuilder();
        sourcesByText.forEach((text, names) ->
                notices.append("\n" + RULE + String.join("\n", names) + "\n" + RULE + "\n" + text + "\n"));
        return notices.toString();
    }

    private static void addNotices(Path jar, Map<String, Set<String>> sourcesByText) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (NOTICE.matcher(entry.getName()).matches()) {
                    String text = new String(zip.getInputStream(entry).readAllBytes(), UTF_8).strip();
                    sourcesByText
                            .computeIfAbsent(text, first -> new TreeSet<>())
                            .add(jar.getFileName() + ": " + entry.getName());
                }
            }
        }
    }
}
