package perftest.platform.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;

/** Reads procfs and sysfs files. A missing file reads as empty. */
public final class ProcFiles {
    private ProcFiles() {}

    public static String read(String path) {
        try (InputStream in = new FileInputStream(path)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    /** Returns the number at the start of the file, or {@code fallback} if there is none. */
    public static long readLong(String path, long fallback) {
        return parseLeadingLong(read(path), fallback);
    }

    /** Returns the value in the first line that starts with {@code key}, without reading further. */
    public static String readField(String path, String key) {
        try (BufferedReader reader = new BufferedReader(new FileReader(path, UTF_8))) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                if (line.startsWith(key)) {
                    String rest = line.substring(key.length()).strip();
                    return rest.startsWith(":") ? rest.substring(1).strip() : rest;
                }
            }
            return "";
        } catch (IOException e) {
            return "";
        }
    }

    /** Returns field {@code number} (3 or more, as in proc(5)) of a task's stat file, or an empty string if the task has exited. */
    public static String readStatField(String task, int number) {
        String line = read(task + "/stat");
        // The command name in field 2 may contain spaces and parentheses.
        int start = line.lastIndexOf(')') + 2;
        for (int field = 3; field < number && start > 0; field++) {
            start = line.indexOf(' ', start) + 1;
        }
        int end = line.indexOf(' ', start);
        return start <= 1 || end < 0 ? "" : line.substring(start, end);
    }

    /** Returns the space-separated word at {@code index}, or an empty string if there is none. */
    public static String getWord(String line, int index) {
        String[] words = line.split(" ", index + 2);
        return index < words.length ? words[index] : "";
    }

    /** Parses the leading digits of {@code text}; returns {@code fallback} if there are none, or more than 18. */
    public static long parseLeadingLong(String text, long fallback) {
        int end = 0;
        while (end < text.length() && end < 18 && Character.isDigit(text.charAt(end))) {
            end++;
        }
        boolean tooLong = end < text.length() && Character.isDigit(text.charAt(end));
        return end == 0 || tooLong ? fallback : Long.parseLong(text, 0, end, 10);
    }
}
