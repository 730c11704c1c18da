package perftest.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** Filters and sorts the lines of a file. It needs memory only for each sequence of adjacent lines with one key. */
final class LineSorter {
    private record Segment(long key, long start, long end) {}

    private LineSorter() {}

    /** Copies the lines of {@code source} in stable key order, without those with a negative key or no line feed. */
    static void copySorted(Path source, ToLongFunction<String> keyFunction, FileChannel target) throws IOException {
        List<Segment> segments = listSegments(source, keyFunction);
        segments.removeIf(segment -> segment.key < 0);
        segments.sort(Comparator.comparingLong(Segment::key));
        try (FileChannel file = FileChannel.open(source)) {
            for (Segment segment : segments) {
                for (long position = segment.start; position < segment.end; ) {
                    long count = file.transferTo(position, segment.end - position, target);
                    if (count == 0) {
                        throw new EOFException("another process truncated the file");
                    }
                    position += count;
                }
            }
        }
    }

    private static List<Segment> listSegments(Path source, ToLongFunction<String> keyFunction) throws IOException {
        List<Segment> segments = new ArrayList<>();
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        byte[] buffer = new byte[1 << 16];
        try (InputStream in = Files.newInputStream(source)) {
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                int lineStart = 0;
                for (int i = 0; i < count; i++) {
                    if (buffer[i] == '\n') {
                        line.write(buffer, lineStart, i - lineStart);
                        addLine(segments, keyFunction.applyAsLong(line.toString(UTF_8)), line.size() + 1);
                        line.reset();
                        lineStart = i + 1;
                    }
                }
                line.write(buffer, lineStart, count - lineStart);
            }
        }
        return segments;
    }

    private static void addLine(List<Segment> segments, long key, int length) {
        long position = segments.isEmpty() ? 0 : segments.getLast().end;
        long start = !segments.isEmpty() && segments.getLast().key == key ? segments.removeLast().start : position;
        segments.add(new Segment(key, start, position + length));
    }
}
