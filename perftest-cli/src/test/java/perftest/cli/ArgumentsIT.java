package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import perftest.spec.Column;
import perftest.spec.Options;
import perftest.spec.TestType;
import perftest.text.Names;

/** Argument errors, help and dry runs, which start no test. */
class ArgumentsIT extends CommandTestBase {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-l -s 8x|not a size",
                "-l --swep size=8|did you mean --sweep?",
                "-l -b missing|no such file",
                "-l -b .|directory",
                "-l host|only one of",
                "-l --override -p0|--override: -p is a run option",
                "-l --load=--csv=a|--load: --csv is a run option",
                "-l --load=-p0|--load: -p is a run option",
                "-l --load=-c0|--load: -c belongs outside the quotes",
                "a b|one HOST",
                "compare a b --metric nonsense|--metric:",
                "--max-size big|--max-size:",
                "-l -p 70000|-p:",
                "-l -P 4|-T 4",
                "--hosts a|pairs need 2 to 1024 hosts",
                "--hosts a,,b|is not [USER@]HOST",
                "--hosts a,-oProxyCommand=x|is not [USER@]HOST",
                "-l --hosts a,b|give only one of",
                "--hostfile missing|cannot read missing",
                "-l --pairs ring|--pairs needs --hosts",
                "--hosts a,b --pairs star|unknown pairing",
                "--max-clients 2|is for a server with --keep",
                "-l -c 8000|usable CPUs are",
                "-c 8000|-c: CPU 8000 cannot be used",
                "-l --override -c8000|CPU 8000 cannot be used",
                "-l --sweep server-cpus=8000..8001|--server-cpus of 8000: CPU 8000 cannot be used",
                "-l --sweep cpus=3-1|--sweep: -c: '1' is not between 3 and",
                "-l --keep|for a server",
                "--keep|needs a token",
                "-l -v --sweep percentile=50,99|--csv",
                "-l --csv no/such/folder|cannot write",
                "-l --csv ./a --json ./a|two result files",
                "-l --csv - --json -|standard output",
                "-l --columns name|add --csv FILE",
                "-l --csv - --columns name,p5O_us|--columns: unknown column 'p5O_us'; did you mean p50_us?",
                "-l --final=1|takes no value",
                "-l --shm-dir nowhere|not a directory",
                "--ssh -oProxyCommand=x|not [USER@]HOST",
                "-x opencl --sweep transport=tcp|need a server",
                "report|expected a saved run",
                "compare a b|cannot read a",
                "publish a|--codespeed",
                "-l --cipher|unknown option '--cipher'; see perftest --help all",
                "-l --szie 8|did you mean --size?",
                "-l -R 101|not between 0 and 100",
                "-l --bitrate 100MB|not a rate in bits",
                "-l --bitrate 0|not between 1 bit/s",
                "-l --max-loss 80|not between 0 and 50",
                "-l --dscp 64|not between 0 and 63",
                "-l --source-port 0|not between 1 and 65535",
                "-l --warmup-time soon|not a duration",
                "-l --units baud|choose from bytes, bits",
                "-l -v --brief|only one of",
                "--max-bitrate max|not a rate",
                "node2 --max-bitrate 1M|--bitrate paces",
                "-s -p 5201|run perftest with no arguments",
                "check|needs a HOST",
                "check -l --expect fast|not a rate",
                "check -l -t tag_bw|does not support -t",
                "check -l -b sizes|does not support -b"
            })
    void invalidArgumentPrintsOneLineAndExitsTwo(String arguments, String cause) {
        Invocation run = startInProcess(arguments).assertExitCode(2);

        assertThat(run.getStdout()).isEmpty();
        assertThat(run.getStderr()).hasLineCount(1).contains(cause);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-c node2|perftest node2 -t tag_bw -s 128K",
                "-c 10.0.0.2 -u -b 100M -t 10 -P 4 -R -l 1200|perftest 10.0.0.2 -x udp --bitrate 400M --duration 10s -T 4 --reverse -s 1200 -t tag_bw",
                "node2 -t tag_bw -P4|perftest node2 -t tag_bw -T 4",
                "node2 -t 10|perftest node2 --duration 10s -t tag_bw -s 128K",
                "node2 -b 100M|perftest node2 --bitrate 100M -t tag_bw",
                "node2 -R -t tag_lat -c 0|perftest node2 --reverse -t tag_lat -c 0",
                "node2 -u|perftest node2 -x udp -t tag_bw -s 1400 --bitrate 1M"
            })
    void iperf3OptionsPrintAnEquivalentValidCommand(String arguments, String expectedCommand) {
        assertThat(startInProcess(arguments).assertExitCode(2).getStderr())
                .hasLineCount(1)
                .endsWith("the equivalent is: " + expectedCommand + "\n");
        assertThat(startInProcess(expectedCommand.substring("perftest ".length()) + " --dry-run")
                        .assertExitCode(0)
                        .getStdout())
                .doesNotContain("skipped");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "node2 -p 5201 -6 --bind ::1 --timeout 5s",
                "--ssh me@node2 --server-cpus 0",
                "-l --unpinned --shm-dir / -X --expect 1G",
                "-l --csv a --json b --hlog c --html d",
                "-l --max-size 1M --max-threads 4 --max-connections 4 --max-duration 1m --max-bitrate 1G",
                "-l -T 2 --congestion cubic --sndbuf 1M --rcvbuf 1M --dscp 8 --io nio -E sleep",
                "-l --duration 1s --warmup-time 1s -d lo --source-port 5000"
            })
    void checkAcceptsConnectionOutputAndTuningOptions(String arguments) {
        assertThat(startInProcess("check --dry-run " + arguments)
                        .assertExitCode(0)
                        .getStdout())
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "all", "check", "report", "compare", "publish", "devices"})
    void helpFitsEightyColumns(String command) {
        assertThat(startInProcess(command + " --help")
                        .assertExitCode(0)
                        .getStdout()
                        .lines())
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(80));
    }

    @Test
    void shortHelpFitsTwoScreens() {
        String help = startInProcess("--help").assertExitCode(0).getStdout();

        assertThat(help.lines()).hasSizeLessThanOrEqualTo(60);
        assertThat(help).contains("perftest check HOST", "-s, --size", "-b, --batch", "--html FILE", "--help all");
        assertThat(startInProcess("--help all").assertExitCode(0).getStdout().lines())
                .containsAll(help.lines().filter(line -> line.startsWith(" ")).toList());
    }

    @Test
    void helpAndDocsNameEveryOptionTestAndColumn() {
        String help = startInProcess("--help all").assertExitCode(0).getStdout();
        String options = readFile(PROJECT.resolve("docs/options.md"));
        String columns = readFile(PROJECT.resolve("docs/columns.md"));

        assertThat(Options.TABLE.all()).allSatisfy(option -> assertThat(help).contains(option.spelling()));
        assertThat(Pattern.compile("--[a-z][a-z0-9-]+").matcher(help).results())
                .allSatisfy(name -> assertThat(options).contains(name.group()));
        assertThat(TestType.values())
                .allSatisfy(test ->
                        assertThat(readFile(PROJECT.resolve("docs/tests.md"))).contains("`" + Names.of(test) + "`"));
        assertThat(Column.values())
                .allSatisfy(column ->
                        assertThat(columns).contains(column.key().replaceFirst("^(client|server)_", "_") + "`"));
    }

    @Test
    void everyRunOptionInABatchLineIsReferredToTheCommandLine() {
        List<String> runOptions = Pattern.compile("(?m)^  (?:(-\\w), | {4})?(--?[\\w-]+)( \\S)?")
                .matcher(startInProcess("--help all").assertExitCode(0).getStdout())
                .results()
                .filter(match -> !List.of("--batch", "--sweep", "--loopback").contains(match.group(2)))
                .filter(match -> Options.TABLE.all().stream()
                        .noneMatch(option -> option.spelling().equals(match.group(2))))
                .map(match -> Objects.requireNonNullElse(match.group(1), match.group(2))
                        + (match.group(3) == null ? "" : " 0"))
                .toList();

        assertThat(runOptions).contains("-p 0", "--json 0", "-v").allSatisfy(option -> {
            writeFile("plan", "lat -t tag_lat " + option);
            assertThat(startInProcess("--dry-run -b ./plan").assertExitCode(2).getStderr())
                    .contains("plan:1: " + option.split(" ")[0] + " is a run option", "belongs on the command line");
        });
    }

    @Test
    void dryRunOutputIsAValidBatchFile() {
        writeFile("types", "'a b' -t TAG_BW -V\nodd -t fadd -s 3\n");
        String listed = startInProcess("--dry-run -b ./types --sweep size=4..8 --override '-n 5'")
                .assertExitCode(0)
                .getStdout();
        writeFile("again", listed);

        assertThat(listed.lines())
                .hasSize(4)
                .first()
                .asString()
                .matches("'a b/4' +-t tag_bw -x tcp -s 4 -O 32 .*-n 5.* -V");
        assertThat(startInProcess("--dry-run -b ./again").assertExitCode(0).getStdout())
                .isEqualTo(listed);
    }

    @Test
    void shippedServiceBatchSkipsNoLine() {
        assertThat(startInProcess("-b service --dry-run").assertExitCode(0).getStdout())
                .hasLineCount(36)
                .doesNotContain("skipped");
    }
}
