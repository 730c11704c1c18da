package perftest.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.option.Settings;
import perftest.spec.InputException;
import perftest.spec.Options;
import perftest.text.Words;

class PlanTest {
    @TempDir
    Path directory;

    private String writeFile(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), text).toString();
    }

    private static Plan createPlan(String base, String override, String... files) {
        BatchFiles reader = new BatchFiles(null, Map.of());
        return new Plan(
                Options.TABLE.parse(base), Stream.of(files).map(reader::read).toList(), Options.TABLE.parse(override));
    }

    private static List<String> describeTests(Iterable<PlannedTest> plan) {
        List<String> tests = new ArrayList<>();
        plan.forEach(test -> tests.add(test.path() + " "
                + test.plan().getPrimaryFlow().sizes().request().size() + " "
                + test.plan().getPrimaryFlow().window()));
        return tests;
    }

    @Test
    void expandsCrossProductWithLaterLevelsOverriding() throws IOException {
        String types = writeFile("types", "lat -t tag_lat -s 1\nbw -t tag_bw\n");
        String sizes = writeFile("sizes", "8 -s 8\nsame\n");

        assertThat(describeTests(createPlan("-s 2", "", types, sizes)))
                .containsExactly("[lat, 8] 8 1", "[lat, same] 1 1", "[bw, 8] 8 32", "[bw, same] 2 32");
        assertThat(describeTests(createPlan("", "-s 99 -O 5", types, sizes))).allMatch(test -> test.endsWith(" 99 5"));
    }

    @Test
    void resolvesNestedFilesRelativeToIncludingFile() throws IOException {
        writeFile("sub/leaves", "x -s 3\ny\n");
        writeFile("sub/inner", "in -b leaves -O 7\n");
        Plan plan = createPlan("", "", writeFile("outer", "a -s 5 -b sub/inner\nb\n"));

        assertThat(describeTests(plan)).containsExactly("[a/in/x] 3 7", "[a/in/y] 5 7", "[b] 8 1");
        assertThat(plan.size()).isEqualTo(3);
    }

    @Test
    void nestsSweepsAndFilesOfALineInTheirOrder() throws IOException {
        writeFile("leaves", "x\ny -s 3\n");
        Plan plan =
                createPlan("", "", writeFile("outer", "a --sweep size=8..32*4 -s 5 -b leaves\nb --sweep=window=2,4\n"));
        assertThat(describeTests(plan))
                .containsExactly(
                        "[a/8/x] 8 1", "[a/8/y] 3 1", "[a/32/x] 32 1", "[a/32/y] 3 1", "[b/2] 8 2", "[b/4] 8 4");
        assertThat(plan.size()).isEqualTo(6);
    }

    @Test
    void limitsNestingDepthTo32() throws IOException {
        writeFile("0", "leaf\n");
        for (int depth = 1; depth <= 33; depth++) {
            writeFile("" + depth, "n -b " + (depth - 1));
        }

        assertThat(createPlan("", "", directory + "/32").size()).isEqualTo(1);
        assertThatThrownBy(() -> createPlan("", "", directory + "/33")).hasMessageContaining("more than 32 deep");
        assertThatThrownBy(() -> createPlan("", "", directory + "/20", directory + "/33"))
                .hasMessageContaining("more than 32 deep");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFcafé -s 16\nBob's -O 2\n",
                "café -s 16\r\nBob's -O 2\r\n",
                "café -s 16\rBob's -O 2",
                "\tcafé\t-s\t16\n\n  Bob's -O2",
                "# head\ncafé -s 16 # note -s 9\nBob's -O 2 #",
                "café\u00A0-s\u200316\n\"Bob's\" --window=2",
                "“café” -s '16'\nBob's -O 2\u200B"
            })
    void acceptsBomLineEndingsAndUnicodeWhitespace(String text) throws IOException {
        assertThat(describeTests(createPlan("", "", writeFile("variant", text))))
                .containsExactly("[café] 16 1", "[Bob's] 8 2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ok;-s 8|bad:2: the line starts with the option",
                "a -s 1.5|bad:1: -s: '1.5'",
                ";;a –s 8|bad:3: '–s' starts with a typographic",
                "ok;a -x tpc|bad:2: -x: unknown transport 'tpc'; did you mean tcp?",
                "ok;a -m host,haep|bad:2: -m: unknown memory type 'haep'; did you mean heap?",
                "ok;a --load '-t tag_bw -x tpc'|bad:2: --load: -x: unknown transport 'tpc'; did you mean tcp?",
                "ok;a --load '-t tag_bw -m haep'|bad:2: --load: -m: unknown memory type 'haep'; did you mean heap?",
                "a -f|bad:1: unknown option '-f'",
                "a -b bad|cycle",
                "a -b gone|bad:1: cannot read the batch file",
                "a -b .|it is a directory",
                ";# nothing|contains no test",
                "a --jvm=-javaagent:x|only heap, collector",
                "a --sweep jvm=-Xint,-javaagent:x|only heap, collector",
                "ok;a --sweep size=8..64*1|bad:2: --sweep: the factor '1'",
                "ok;a --sweep size=1..1001+1 --sweep window=1..1000+1|bad:2: the plan has more than 1,000,000",
                "a --jvm -XX:OnError=ls|only heap, collector",
                "a --jvm '-Xint -XX:Flags=x' --jvm=-Xint|only heap, collector"
            })
    void errorReportsLineNumberAndCause(String lines, String message) throws IOException {
        String bad = writeFile("bad", lines.replace(';', '\n'));

        assertThatThrownBy(() -> createPlan("", "", bad))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16", "UTF-16LE", "ISO-8859-1"})
    void rejectsOtherEncodings(String encoding) throws IOException {
        Path file = Files.write(directory.resolve("other"), "café -s 8\n".getBytes(encoding));

        assertThatThrownBy(() -> createPlan("", "", file.toString()))
                .hasMessageContaining("other:1:")
                .hasMessageContaining("UTF-8");
    }

    @Test
    void rejectsTestWithExponentialLineCount() throws IOException {
        writeFile("0", "leaf");
        for (int depth = 1; depth <= 30; depth++) {
            writeFile("" + depth, "n" + (" -b " + (depth - 1)).repeat(2));
        }

        assertThatThrownBy(() -> createPlan("", "", directory + "/30")).hasMessageContaining("more than 256 lines");
    }

    @Test
    void countsAHugePlanWithoutExpandingIt() throws IOException {
        String thousand = writeFile("thousand", "t\n".repeat(1000));
        String exponential = writeFile("exponential", "b" + " -b thousand".repeat(20));

        assertThat(createPlan("", "", thousand, thousand).size()).isEqualTo(1_000_000);
        assertThatThrownBy(() -> createPlan("", "", thousand, thousand, writeFile("two", "a\nb")))
                .hasMessageContaining("1,000,000");
        assertThatThrownBy(() -> createPlan("", "", exponential)).hasMessageContaining("1,000,000");
        assertThatThrownBy(() -> Sweep.parse("size=1..2G+1")).hasMessageContaining("1,000,000");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "size=8..64|8 16 32 64",
                "size=1K..3K+1K|1024 2048 3072",
                "size=0..4,1M|0 1 2 4 1048576",
                "transport=tcp,shm|tcp shm",
                "rate=1k..4k|1000 2000 4000",
                "verify=off,on|off on",
                "duration=30s..2m|30s 60s 120s",
                "iterations=5e18..9e18|5000000000000000000",
                "size=8..1K*4|8 32 128 512",
                "cpus=0..3|0 1 2 3",
                "server-cpus=0..4+2,6-7|0 2 4 6-7",
                "size=0..64*4|0 1 4 16 64",
                "size=1..12*1.5|1 2 3 5 8 11",
                "size=8 .. 32 * 4|8 32",
                "size=1.5K..6K|1536 3072 6144",
                "iterations=1e+2..1e+4*10|100 1000 10000",
                "iterations=9e18..9223372036854775807*999999999999999999999|9000000000000000000",
                "iterations=9e18..9223372036854775807+9e18|9000000000000000000",
                "rate=0.5..2*1.5|0.5 0.75 1.125 1.6875",
                "bitrate=2.5M..1G*10|2500000 25000000 250000000",
                "duration=100ms..1s*2.5|100ms 250ms 625ms",
                "percentile=99.7..99.9+0.1|99.7 99.8 99.9"
            })
    void expandsSweeps(String sweep, String names) {
        assertThat(new Plan(Settings.NONE, List.of(Sweep.parse(sweep)), Settings.NONE))
                .extracting(PlannedTest::name)
                .containsExactly(names.split(" "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "size",
                "sise=8",
                "size=64..8",
                "size=1..8+0",
                "size=",
                "size=8,,9",
                "transport=a..b",
                "size=8..64*1",
                "size=8..64*0",
                "size=8..64*0.5",
                "size=8..64*-2",
                "size=8..64*",
                "size=8..64*2K",
                "size=8..64*2+1",
                "size=8..",
                "size=1G..8G*4",
                "rate=0..8*2",
                "max-loss=0..0.5*2"
            })
    void rejectsInvalidSweeps(String sweep) {
        assertThatThrownBy(() -> Sweep.parse(sweep))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("--sweep: ");
    }

    @ParameterizedTest
    @CsvSource({"'transport=tcp,tpc',--sweep: -x: unknown,tcp", "'memory=host,haep',--sweep: -m: unknown,heap"})
    void sweepSuggestsProviderName(String sweep, String expectedPrefix, String expectedName) {
        assertThatThrownBy(() -> Sweep.parse(sweep))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith(expectedPrefix)
                .hasMessageContaining("did you mean " + expectedName + "?");
    }

    @Property(seed = "3")
    void quotedWordsRoundTrip(@ForAll List<@From("quotable") String> words, @ForAll("spaces") String space) {
        String line = words.stream().map(word -> '"' + word + '"').collect(Collectors.joining(space));

        assertThat(Words.split(space + line + space + "# \"rest")).isEqualTo(words);
    }

    @Provide
    Arbitrary<String> quotable() {
        return Arbitraries.strings().excludeChars('"').ofMaxLength(6);
    }

    @Provide
    Arbitrary<String> spaces() {
        return Arbitraries.strings()
                .withChars(" \t\u00A0\u2003\u3000")
                .ofMinLength(1)
                .ofMaxLength(3);
    }

    @Property(seed = "4", tries = 300)
    void arbitraryFileParsesOrErrorNamesFile(@ForAll("randomBatchText") String text) throws IOException {
        Path file = Files.writeString(Files.createTempFile("batch", null), text);
        try {
            Plan plan = createPlan("", "", file.toString());
            assertThat(describeTests(plan)).hasSize((int) plan.size());
        } catch (InputException e) {
            assertThat(e.getMessage()).startsWith(file.toString()).doesNotContain("\n");
        } finally {
            Files.delete(file);
        }
    }

    @Provide
    Arbitrary<String> randomBatchText() {
        return Arbitraries.of("a", " ", "\n", "\r", "-s", "-b", "8", "#", "'", "-", "=", "-O", "\0", "é")
                .list()
                .ofMaxSize(12)
                .map(parts -> String.join("", parts));
    }
}
