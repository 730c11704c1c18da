package perftest.cli.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ChildOutputTest {
    private final List<String> otherLines = new ArrayList<>();

    private ChildOutput open(byte[] bytes) {
        return new ChildOutput(new ByteArrayInputStream(bytes), otherLines::add);
    }

    @Test
    void otherOutputBetweenChunksIsSeparatedFromTheStream() throws IOException {
        byte[] payload = new byte[5000];
        new Random(1).nextBytes(payload);
        ByteArrayOutputStream pipe = new ByteArrayOutputStream();
        pipe.write(("banner\r\n" + ChildOutput.MARKER + "cached\n").getBytes(UTF_8));
        ChildOutput.createChunkWriter(new FilterOutputStream(pipe) {
                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        assertThat(length).as("PIPE_BUF").isLessThanOrEqualTo(4096);
                        out.write(bytes, offset, length);
                        out.write("no newline".getBytes(UTF_8));
                    }
                })
                .write(payload);
        ChildOutput output = open(pipe.toByteArray());

        assertThat(output.readMarkedLine()).isEqualTo("cached");
        assertThat(output.readAllBytes()).isEqualTo(payload);
        assertThat(otherLines).containsExactly("banner", "no newline", "no newline");
    }

    @Test
    void oversizedChunkIsRejected() {
        assertThatThrownBy(open((ChildOutput.MARKER + "4001\n").getBytes(UTF_8))::read)
                .isInstanceOf(ProtocolException.class);
    }
}
