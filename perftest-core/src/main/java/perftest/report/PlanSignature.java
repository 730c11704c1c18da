package perftest.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import perftest.plan.Plan;
import perftest.plan.PlannedTest;
import perftest.spec.Options;
import perftest.text.Text;

/**
 * Identifies what a run measures, so that only a run of the same plan resumes it.
 *
 * @param runOptions the options of the whole run that affect its results, by name
 * @param digest the SHA-256 of all tests, in hexadecimal
 * @param firstTests at most {@code MAX_LISTED_TESTS}, from which a difference is named
 */
public record PlanSignature(Map<String, String> runOptions, long testCount, String digest, List<Test> firstTests) {
    private static final int MAX_LISTED_TESTS = 1000;

    /** @param options the requested options by long name, without {@code --require}, which changes no measurement */
    public record Test(String name, Map<String, String> options) {}

    public static PlanSignature of(Plan plan, Map<String, String> runOptions) {
        MessageDigest digest = createDigest();
        List<Test> firstTests = new ArrayList<>();
        for (PlannedTest test : plan) {
            Map<String, String> options = new TreeMap<>(test.plan().getRequestedOptions());
            options.remove(Options.REQUIRE.name());
            digest.update((test.name() + "\0" + options + "\0").getBytes(UTF_8));
            if (firstTests.size() < MAX_LISTED_TESTS) {
                firstTests.add(new Test(test.name(), options));
            }
        }
        return new PlanSignature(
                new TreeMap<>(runOptions), plan.size(), HexFormat.of().formatHex(digest.digest()), firstTests);
    }

    private static MessageDigest createDigest() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Describes the first difference between this signature, from a file, and that of the {@code current} run. */
    public Optional<String> findDifference(PlanSignature current) {
        for (int i = 0; i < Math.min(firstTests.size(), current.firstTests.size()); i++) {
            Test saved = firstTests.get(i);
            Test test = current.firstTests.get(i);
            if (!saved.name.equals(test.name)) {
                return Optional.of(describeDifference("test " + (i + 1), saved.name, test.name));
            } else if (!saved.options.equals(test.options)) {
                return findDifference("--", saved.options, test.options)
                        .map(difference -> "in test " + Text.quote(test.name) + ", " + difference);
            }
        }
        if (testCount != current.testCount) {
            return Optional.of("the test count is " + testCount + " in the file and " + current.testCount + " now");
        } else if (!digest.equals(current.digest)) {
            return Optional.of("a test after the first " + firstTests.size() + " differs");
        }
        return findDifference("", runOptions, current.runOptions);
    }

    private static Optional<String> findDifference(
            String keyPrefix, Map<String, String> saved, Map<String, String> current) {
        return Stream.concat(saved.keySet().stream(), current.keySet().stream())
                .filter(key -> !Objects.equals(saved.get(key), current.get(key)))
                .findFirst()
                .map(key -> describeDifference(keyPrefix + key, saved.get(key), current.get(key)));
    }

    /** A null value is one that is not set. */
    public static String describeDifference(String subject, @Nullable String saved, @Nullable String current) {
        return subject + " is " + (saved == null ? "not set" : Text.quote(saved)) + " in the file and "
                + (current == null ? "not set" : Text.quote(current)) + " now";
    }
}
