package perftest.cli.command;

import static java.util.Objects.requireNonNull;

import com.beust.jcommander.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import perftest.run.PlanRunner;
import perftest.spec.InputException;
import perftest.text.Text;

/** The options that select which tests of a plan run, and in which order. */
final class LongRunOptions {
    @Parameter(
            order = 6,
            category = RunOptions.PLAN,
            names = "--only",
            placeholder = "PATTERN",
            splitter = Arguments.NoSplitter.class,
            description = "run the tests whose names match; * is any text; repeatable")
    List<String> namePatterns = new ArrayList<>();

    @Parameter(
            order = 7,
            category = RunOptions.PLAN,
            names = "--resume",
            description = "keep the complete rows in the --json file, and run the rest")
    boolean resume;

    @Parameter(
            order = 8,
            category = RunOptions.PLAN,
            names = "--interleave",
            description = "run trial 1 of every test, then trial 2, and so on")
    boolean interleave;

    boolean isAnySet() {
        return resume || interleave || !namePatterns.isEmpty();
    }

    /** @param jsonName the value of {@code --json} */
    void validate(@Nullable String jsonName) {
        if (!resume) {
            return;
        } else if (jsonName == null) {
            throw new InputException("--resume needs --json FILE, which holds the finished rows");
        }
        Path file = Arguments.parseValue("--json", jsonName, Path::of);
        if (jsonName.matches("-|/dev/std(out|err)|/(dev|proc/self)/fd/\\d+")
                || (Files.exists(file) && !Files.isRegularFile(file))) {
            throw new InputException("--resume needs a regular file for --json, got " + Text.quote(jsonName));
        }
    }

    PlanRunner applyTo(PlanRunner runner, @Nullable String jsonName) {
        runner.setInterleaved(interleave);
        return resume ? runner.setResumeFile(Path.of(requireNonNull(jsonName))) : runner;
    }
}
