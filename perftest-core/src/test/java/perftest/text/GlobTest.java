package perftest.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GlobTest {
    private static String generateText(Random random, String alphabet) {
        return random.ints(random.nextInt(7), 0, alphabet.length())
                .mapToObj(index -> alphabet.substring(index, index + 1))
                .collect(Collectors.joining());
    }

    @Test
    void agreesWithARegularExpression() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String pattern = generateText(random, "aa.?***");
            String name = generateText(random, "aaa.?");
            assertThat(new Glob(pattern).matches(name))
                    .as("%s on %s", pattern, name)
                    .isEqualTo(name.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q")));
        }
    }

    @Test
    void manyWildcardsDoNotBacktrack() {
        assertThat(new Glob("*a".repeat(50) + "*b*").matches("a".repeat(10_000)))
                .isFalse();
    }
}
