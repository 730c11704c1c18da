package perftest.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import perftest.analysis.PairMatrix;
import perftest.plan.BatchFiles;
import perftest.spec.InputException;
import perftest.text.Text;

/** Reads {@code --hosts} and {@code --hostfile} into destinations for ssh. */
public final class HostList {
    /** PBS writes a line for each core. */
    private static final int MAX_FILE_MIB = 16;

    /** A slot count: {@code :4} for Open MPI and MPICH, {@code *4} for Slurm. An IPv6 address needs brackets before one. */
    private static final Pattern SLOTS = Pattern.compile("^([^:]+|[^:]*\\[.*])(?:[:*]\\d+|:\\*|:auto)$");

    /** Once the ranges are expanded, brackets can only enclose a whole address. */
    private static final Pattern VALID_BRACKETS = Pattern.compile("[^\\[\\]]*|(.*[@/])?\\[[^\\[\\]]+](:\\d+)?");

    private final List<String> destinations = new ArrayList<>();
    private final Set<String> excludedNames = new HashSet<>();
    private int remainingNameCount = HostPattern.MAX_NAME_COUNT;

    private HostList() {}

    /** A host that {@code text} lists twice runs two agents. */
    public static List<String> parse(String text) {
        HostList list = new HostList();
        list.addEntries(text);
        return list.getDestinations();
    }

    /** As for mpirun: a host at the start of each line, {@code #} comments, and one host for all lines that name it. */
    public static List<String> read(String file) {
        HostList list = new HostList();
        Set<String> seenLines = new HashSet<>();
        Iterator<String> lines = readText(file).lines().iterator();
        for (int lineNumber = 1; lines.hasNext(); lineNumber++) {
            String line = lines.next().split("#", 2)[0];
            try {
                if (seenLines.add(line)) {
                    BatchFiles.splitLine(line).stream().findFirst().ifPresent(list::addEntries);
                }
            } catch (InputException e) {
                throw e.at(file + ":" + lineNumber);
            }
        }
        Set<String> seenNames = new HashSet<>();
        list.destinations.removeIf(destination -> !seenNames.add(getHostName(destination)));
        return list.getDestinations();
    }

    private static String readText(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes(MAX_FILE_MIB << 20);
            if (in.read() >= 0) {
                throw new IOException("it is larger than " + MAX_FILE_MIB + " MiB");
            }
            return new String(bytes, UTF_8);
        } catch (IOException e) {
            throw new InputException("cannot read " + file, e);
        }
    }

    private void addEntries(String text) {
        for (String name : HostPattern.expandNames(text, remainingNameCount)) {
            remainingNameCount--;
            String entry = SLOTS.matcher(name.strip()).replaceFirst("$1");
            String destination = Ssh.requireDestination(entry.replaceFirst("(^|@)\\^", "$1"));
            if (!VALID_BRACKETS.matcher(destination).matches()) {
                throw new InputException(
                        "invalid host range in " + Text.quote(entry) + ": expected a form like node[1-4,7]");
            } else if (destination.equals(entry)) {
                destinations.add(destination);
            } else {
                excludedNames.add(getHostName(destination));
            }
        }
    }

    private List<String> getDestinations() {
        destinations.removeIf(destination -> excludedNames.contains(getHostName(destination)));
        requireCount(destinations.size(), "hosts");
        return destinations;
    }

    public static void requireCount(int count, String noun) {
        if (count < 2 || count > PairMatrix.MAX_HOSTS) {
            throw new InputException("pairs need 2 to " + PairMatrix.MAX_HOSTS + " " + noun + ", got " + count);
        }
    }

    /** Returns {@code destination} without its user name, as it appears in results. */
    public static String getHostName(String destination) {
        return destination.substring(destination.lastIndexOf('@') + 1);
    }
}
