package perftest.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import perftest.io.TextOutput;
import perftest.spec.InputException;

/** Opens the output files of one command. None may be an input file, or be opened twice. */
public final class OutputFiles {
    private final List<Path> inputFiles;
    private final BooleanSupplier stopRequest;
    private final Map<Path, TextOutput> outputs = new LinkedHashMap<>();
    private boolean makesBackups = true;

    /** @param stopRequest once it returns true, a write no longer blocks on a full pipe */
    public OutputFiles(List<Path> inputFiles, BooleanSupplier stopRequest) {
        this.inputFiles = inputFiles;
        this.stopRequest = stopRequest;
    }

    /** A resumed run needs no backups, since it regenerates its files, and each killed run would leave them behind. */
    public OutputFiles setMakesBackups(boolean value) {
        makesBackups = value;
        return this;
    }

    public TextOutput open(Path path) {
        if (containsFile(inputFiles, path)) {
            throw new InputException(path + " is an input of this run");
        } else if (containsFile(outputs.keySet(), path)) {
            throw new InputException(path + " is named for two result files");
        }
        TextOutput output =
                makesBackups ? TextOutput.open(path, stopRequest) : TextOutput.openWithoutBackup(path, stopRequest);
        outputs.put(path, output);
        return output;
    }

    /** Rolls back each file that is still open. */
    public void discardUnfinished() {
        outputs.values().forEach(TextOutput::discard);
    }

    private static boolean containsFile(Collection<Path> files, Path path) {
        try {
            for (Path file : files) {
                if (Files.isRegularFile(path) && Files.exists(file) && Files.isSameFile(path, file)) {
                    return true;
                }
            }
            return false;
        } catch (IOException e) {
            throw new InputException("cannot write " + path, e);
        }
    }
}
