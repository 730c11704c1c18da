package perftest.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import perftest.spec.InputException;

class HostListTest {
    @TempDir
    Path directory;

    private List<String> readHostFile(String text) throws IOException {
        return HostList.read(Files.writeString(directory.resolve("hosts"), text).toString());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "node[1-4]|node1 node2 node3 node4",
                "n[08-10,2],gpu1|n08 n09 n10 n2 gpu1",
                "me@r[1-2]n[9-10]-ib:4|me@r1n9-ib me@r1n10-ib me@r2n9-ib me@r2n10-ib",
                "10.0.0.[1-2]|10.0.0.1 10.0.0.2",
                "a:4, b:*,c*2,d:auto|a b c d",
                "n[1-4],^n[2-3]|n1 n4",
                "a,b,a|a b a",
                "fd77::2,::1,me@[fd77::3],[fd77::4]:8,fe80::1%eth0|fd77::2 ::1 me@[fd77::3] [fd77::4] fe80::1%eth0",
                "ssh://me@a:2222,[10.0.0.1],ssh://[fd77::2]|ssh://me@a:2222 [10.0.0.1] ssh://[fd77::2]"
            })
    void listIsExpanded(String text, String expected) {
        assertThat(HostList.parse(text)).containsExactly(expected.split(" "));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "n[1-1025]|got 1025",
                "n[0-999999999999999999]|more than 8192 names",
                "a[1-999]b[1-999]c[1-999]|more than 8192 names",
                "n[1-99999999999999999999]|invalid host range",
                "n[4-1]|invalid host range '4-1'",
                "n[1,,2]|invalid host range",
                "n[1-4|invalid host range",
                "n[a-c],b|invalid host range",
                "a,b,^b|got 1",
                "a,b,|is not [USER@]HOST",
                "-o[1-2]|is not [USER@]HOST"
            })
    void invalidListIsRefused(String text, String expectedMessage) {
        assertThatThrownBy(() -> HostList.parse(text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void fileWithALineForEachCoreHasEachHostOnce() throws IOException {
        String text = IntStream.range(0, 1024)
                .mapToObj(index -> ("node" + index + ".cluster.example\n").repeat(128))
                .collect(Collectors.joining());

        assertThat(readHostFile(text)).hasSize(1024).startsWith("node0.cluster.example", "node1.cluster.example");
    }

    @Test
    void fileExcludesAHostWhereverItIsListed() throws IOException {
        assertThat(readHostFile("^n2\nme@n[1-4] slots=4 # rack\nn1:8\nme@^n4\nfd77::2\nfd77::3\n"))
                .containsExactly("me@n1", "me@n3", "fd77::2", "fd77::3");
    }

    @Test
    void nameLimitAppliesToTheWholeFile() {
        assertThatThrownBy(() -> readHostFile("a[1-5000]\nb[1-5000]\n"))
                .hasMessageContainingAll("hosts:2", "more than 8192 names");
    }
}
