package perftest.spec;

import java.util.function.Function;
import perftest.text.Text;

/** A setting of the form {@code SEND[,RECV]}; a single value applies to both. */
public record SendReceive<T>(T send, T receive) {
    static <T> SendReceive<T> parse(String text, Function<String, T> parser) {
        String[] parts = text.split(",", -1);
        if (parts.length > 2) {
            throw new InputException(Text.quote(text) + " has more than the two values SEND,RECV");
        }
        return new SendReceive<>(parser.apply(parts[0]), parser.apply(parts[parts.length - 1]));
    }

    public boolean contains(T value) {
        return send.equals(value) || receive.equals(value);
    }
}
